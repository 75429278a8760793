// The component that shows one figure in an ordinary Streamlit page.

import { Figure } from "./figure.js";
import { Theme } from "./theme.js";
import { unpack } from "./wire.js";

const figures = new WeakMap();

export default async function mount({ data, parentElement }) {
  const [description] = await unpack(data);
  if (!figures.has(parentElement)) {
    const figure = new Figure(null);
    figures.set(parentElement, figure);
    figure.node.classList.add("el-still");
    figure.caption.hidden = description.thumbnail;
    figure.caption.append(...figure.downloadButtons());
    parentElement.append(figure.node);
  }
  const figure = figures.get(parentElement);
  figure.node.style.height = `${description.pixels}px`;
  figure.show(description, new Theme(figure.node, description.thumbnail ? 0.7 : 1));
  return () => figure.plot.destroy();
}
