// The Share sheet: the link, its QR code, an iframe for a course page, and which controls the link locks or hides.

import { publicAddress } from "./address.js";
import { copyable, openDialog } from "./dialog.js";
import { element } from "./dom.js";

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/;
const ACCESS = { free: "Free", lock: "Locked", hide: "Hidden" };

export function openShare(parent, { link, form }, user) {
  const address = copyable("Link", 3);
  const snippet = copyable("For a course page", 3);
  const code = element("img.qr", { alt: "QR code of the link" });
  const tooLong = element("p", { hidden: true }, "This link is too long for a QR code. Remove some points.");
  const access = Object.entries(form.controls).map(([name, { label }]) => {
    const now = ["hide", "lock"].find((kind) => link[kind]?.split(",").includes(name));
    const options = Object.entries(ACCESS).map(([value, text]) =>
      element("option", { value, selected: value === now }, text),
    );
    const select = element("select.box", { name, change: () => refresh() }, ...options);
    return { name, select, node: element("label.row", {}, element("span", {}, label), select) };
  });

  async function refresh() {
    const named = (kind) =>
      access.flatMap(({ name, select }) => (select.value === kind ? name : [])).join() || undefined;
    const url = publicAddress({ ...link, lock: named("lock"), hide: named("hide") });
    const source = `${url}&embed=true`.replaceAll("&", "&amp;");
    address.box.value = url;
    address.status.textContent = "";
    snippet.box.value = `<iframe src="${source}" title="Estimation Lab" width="100%" height="800" allow="clipboard-write"></iframe>`;
    const image = await user.export("qr", url);
    if (image) code.src = image;
    code.hidden = !image;
    tooLong.hidden = Boolean(image);
  }

  const warning =
    LOOPBACK.test(location.hostname) &&
    element(
      "p.warning",
      {},
      "This address works only on this computer, so others can't open it. To serve a class, follow the hosting guide, docs/hosting.md.",
    );
  const locks = element(
    "details",
    {},
    element("summary", {}, "Lock or hide controls"),
    ...access.map(({ node }) => node),
  );
  const words = element("div", {}, warning, address.node, snippet.node, locks);
  openDialog(
    parent,
    "Share this experiment",
    element("div.share", {}, words, element("div", {}, code, tooLong)),
  ).dataset.wide = true;
  refresh();
  address.copy();
}
