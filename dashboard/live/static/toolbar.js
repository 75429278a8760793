// The row above the picture: the lab's views, and the few things to do with any of them.

import { copyable, openDialog } from "./dialog.js";
import { button, download, element } from "./dom.js";
import { openShare } from "./share.js";

function openDownloads(parent, experiment, stage, user) {
  const row = (label, ...buttons) => element("div.row", {}, element("span", {}, label), ...buttons);
  const saveSample = async () =>
    download("sample.csv", `data:text/csv,${encodeURIComponent(await user.export("csv"))}`);
  const script = copyable("A script that repeats this experiment", 16);
  const showScript = async () => {
    script.box.value = await user.export("python");
    scriptRow.replaceWith(script.node);
    script.box.focus();
    script.box.setSelectionRange(0, 0);
  };
  const scriptRow = row(
    "The same sample and numbers, from the estimation package",
    button("Show the Python", showScript),
  );
  openDialog(
    parent,
    "Take it away",
    ...stage.figures.map((figure) => row(figure.title.textContent, ...figure.downloadButtons())),
    experiment.shown.frame.hasSample && row("The sample", button("CSV", saveSample)),
    scriptRow,
  );
}

export class Toolbar {
  constructor(parent, experiment, stage, guide, user) {
    this.experiment = experiment;
    this.user = user;
    const toggle = (name) => () => user.edit({ [name]: experiment.link[name] ? "0" : "1" });
    this.views = element("div.views", { role: "group", "aria-label": "Views" });
    this.guide = button("Guide me", () => guide.next());
    this.truth = button("Hide truth", toggle("hide_truth"));
    this.present = button("Present", toggle("present"));
    this.node = element(
      "div.toolbar",
      {},
      this.views,
      element("span.keys", {}, "→ next step · P play · N new sample · Esc leave"),
      element(
        "div.tools",
        {},
        this.guide,
        this.truth,
        button("Share", () => openShare(parent, experiment, user)),
        button("Download", () => openDownloads(parent, experiment, stage, user)),
        this.present,
      ),
    );
  }

  build(form) {
    const hadFocus = this.views.contains(document.activeElement);
    const isOpen = (name) => name === this.experiment.link.view;
    const tab = ([name, title]) =>
      button(title, () => isOpen(name) || this.user.view(name), { "aria-pressed": String(isOpen(name)) });
    this.views.replaceChildren(...(form.views.length > 1 ? form.views.map(tab) : []));
    if (hadFocus) this.views.querySelector("[aria-pressed=true]").focus();
  }

  show({ step, hide_truth, present }) {
    this.guide.hidden = Boolean(step) || !this.experiment.form.steps.length;
    this.truth.ariaPressed = Boolean(hide_truth);
    this.present.ariaPressed = Boolean(present);
  }
}
