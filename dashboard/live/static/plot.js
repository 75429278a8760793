// One Plotly chart: fast redraws, axes that hold still, and the user's zoom.

const CONFIG = { displayModeBar: false, doubleClick: false, showAxisDragHandles: false, showTips: false };
const TRACES_ONLY = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
// Curves have enough points to stay smooth this close up.
const CLOSEST_ZOOM = 8;
const ALL_BUT_LABELS = { visible: false, fixedrange: true };

export class Plot {
  #zoom = {};
  #held = null;
  #ranges = {};
  #arrangement = "";
  #traces = [];
  #size = null;
  #observer;

  /** `moved` is called whenever places on the chart may have moved on the screen. */
  constructor(node, moved) {
    this.node = node;
    this.moved = moved;
    this.#observer = new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      this.#redraw();
    });
    this.#observer.observe(node);
  }

  get zoomed() {
    return Object.keys(this.#zoom).length > 0;
  }

  /** Plotly's working axes for a panel, which convert between values and pixels. */
  axes(panel) {
    const layout = this.node._fullLayout;
    const y = layout?.[`yaxis${panel ? panel + 1 : ""}`];
    return y?._length > 0 ? { x: layout.xaxis, y } : null;
  }

  draw(figure, theme) {
    this.figure = figure;
    this.theme = theme;
    this.#redraw();
  }

  hold(holding) {
    this.#held = holding ? this.#ranges : null;
    this.#redraw();
  }

  resetZoom() {
    this.#zoom = {};
    this.#redraw();
  }

  destroy() {
    this.#observer.disconnect();
    this.figure = null;
    // Plotly's animation loop still reads the chart on its next turn.
    setTimeout(() => Plotly.purge(this.node), 500);
  }

  async image(format) {
    const layout = this.#layout();
    const { margin } = layout.template.layout;
    const font = { color: this.theme.colour("var(--ink)"), size: 16 };
    const text = this.figure.title.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    layout.title = { text, font, x: 0.01, y: 1, yanchor: "top", pad: { t: 12 } };
    layout.paper_bgcolor = this.theme.colour("var(--paper)");
    margin.t += layout.showlegend ? 70 : 36;
    const size = { width: Math.max(720, layout.width), height: Math.max(420, layout.height + 40) };
    return Plotly.toImage({ data: this.#data(), layout }, { format, ...size, scale: format === "png" ? 2 : 1 });
  }

  #redraw() {
    if (!this.figure || !this.#size?.width || !this.#size.height) return;
    const layout = this.#layout();
    const data = this.#data();
    const arrangement = JSON.stringify([{ ...layout, template: this.theme.name }, data.map(outline)]);
    if (arrangement !== this.#arrangement) {
      const isNew = !this.node._fullLayout;
      this.#arrangement = arrangement;
      const drawn = Plotly.react(this.node, data, layout, { ...CONFIG, staticPlot: Boolean(this.figure.thumbnail) });
      if (isNew) this.node.on("plotly_relayout", (change) => this.#keepZoom(change));
      drawn.then(this.moved);
    } else if (!same(this.figure.data, this.#traces)) {
      // Plotly.react lays the axes out again for any new data. A redraw that a later one overtakes is rejected.
      Plotly.animate(this.node, { data }, TRACES_ONLY).catch(() => {});
    }
    this.#traces = this.figure.data;
    this.moved();
  }

  #layout() {
    const layout = { ...structuredClone(this.figure.layout), ...this.#size, template: this.theme.template() };
    // On a touch screen, a swipe over the chart scrolls the page.
    layout.dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
    const ranges = {};
    for (const name of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
      ranges[name] = this.#zoom[name] ?? this.#held?.[name] ?? layout[name].range;
      layout[name].range = [...ranges[name]];
      if (this.figure.thumbnail) Object.assign(layout[name], ALL_BUT_LABELS);
    }
    if (this.figure.thumbnail) Object.assign(layout, { showlegend: false, margin: { l: 2, r: 2, t: 2, b: 2 } });
    this.#ranges = ranges;
    return layout;
  }

  #data() {
    const traces = this.figure.data.filter((trace) => !(this.figure.thumbnail && trace.mode === "text"));
    return traces.map((trace) => {
      const copy = this.theme.apply(trace);
      if (trace.meta?.includes("x")) copy.x = this.#pinned(trace.x, "xaxis");
      if (trace.meta?.includes("y")) copy.y = this.#pinned(trace.y, trace.yaxis.replace("y", "yaxis"));
      return copy;
    });
  }

  /** Values placed against the scene's range, moved to the same places in the range on show. */
  #pinned(values, name) {
    const { range, type } = this.figure.layout[name];
    const [low, high] = this.#ranges[name];
    const place = (value) => low + ((value - range[0]) / (range[1] - range[0])) * (high - low);
    return Array.from(values, (value) => (type === "log" ? 10 ** place(Math.log10(value)) : place(value)));
  }

  #keepZoom(change) {
    for (const name of Object.keys(this.#ranges)) {
      const [low, high] = [change[`${name}.range[0]`], change[`${name}.range[1]`]];
      if (low === undefined || high === undefined) continue;
      const whole = this.figure.layout[name].range;
      const reach = Math.max(high - low, (whole[1] - whole[0]) / CLOSEST_ZOOM) / 2;
      this.#zoom[name] = [(low + high) / 2 - reach, (low + high) / 2 + reach];
    }
    this.#arrangement = "";
    setTimeout(() => this.#redraw());
  }
}

/** What must match for one trace to replace another without a new layout or legend. */
function outline(trace) {
  const keys = [trace, trace.line, trace.marker].map((part) => Object.keys(part ?? {}).join());
  const inLegend = trace.showlegend && [trace.name, trace.line, trace.fillcolor, trace.marker?.color];
  return [keys, trace.mode, trace.yaxis, trace.x.length > 0, inLegend];
}

function same(one, other) {
  if (one === other || typeof one !== "object" || !one || !other) return Object.is(one, other);
  if (one.length !== undefined) return one.length === other.length && one.every((item, at) => same(item, other[at]));
  return Object.keys(one).every((key) => same(one[key], other[key]));
}
