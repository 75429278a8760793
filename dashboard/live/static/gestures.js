// What each thing that the user does means for the experiment. Controls, handles and keys all come through here.

import { recall } from "./address.js";
import { nearestStop } from "./strip.js";

const MODE = ["present", "hide_truth", "lock", "hide"];

/** A handle named "a" or ",a" is that slider's thumb in another place. */
const fieldOf = (handle) => handle?.replace(/^,/, "") ?? null;

export function gestures(chart) {
  const act = (action) => {
    chart.notices.clear();
    chart.experiment.act(action);
  };
  const user = {
    attend: (name) => chart.experiment.attend(fieldOf(name)),
    hold(holding) {
      if (holding) {
        chart.player.stop();
        chart.holdAxes();
      }
      chart.experiment.hold(holding);
    },
    slide(field, stop) {
      chart.player.stop();
      chart.experiment.slide(field, stop);
    },
    /** Moves a slider by some stops, and says whether the name was a slider's. */
    nudge(name, by) {
      const field = fieldOf(name);
      const stops = chart.experiment.stopsOf(field);
      const value = Number(chart.experiment.link[field]);
      if (!isOnTrack(stops, value)) return false;
      const at = nearestStop(stops, value);
      user.slide(field, Math.sign(stops[at] - value) === by ? at : at + by);
      return true;
    },
    drag(handle, x, y) {
      const stops = chart.experiment.stopsOf(fieldOf(handle));
      const value = handle.startsWith(",") ? y : x;
      if (isOnTrack(stops, value)) user.slide(fieldOf(handle), nearestStop(stops, value));
      else act({ kind: "drag", handle, x, y });
    },
    click: (x, y) => act({ kind: "click", x, y }),
    remove: (handle) => act({ kind: "remove", handle }),
    edit: (texts) => act({ kind: "edit", texts }),
    resample: () => act({ kind: "resample" }),
    play: (field) => chart.player.toggle(field),
    /** Applies an action that sets up a new experiment, which the old zoom would hide. */
    restart(action) {
      chart.player.stop();
      chart.stage.resetZoom();
      act(action);
    },
    preset: (name) => user.restart({ kind: "preset", name }),
    open: (link, carried = {}) => user.restart({ kind: "open", link, carried }),
    view(view) {
      const { step, answer, ...last } = recall(`${chart.address.path} ${view}`) ?? { view };
      const mode = MODE.map((name) => [name, chart.experiment.link[name]]);
      user.open({ ...last, ...Object.fromEntries(mode) }, recall("sample") ?? {});
    },
    export: (what, address = "") =>
      new Promise((resolve) => {
        const action = { kind: "export", what, address };
        chart.exports.set(action, resolve);
        chart.experiment.act(action);
      }),
  };
  return user;
}

function isOnTrack(stops, value) {
  return value >= Number(stops[0]) && value <= Number(stops.at(-1));
}

/** The keys of Present mode. A presenter's clicker sends Page Down and Page Up. */
export function presentKey(event, { experiment, guide, user }) {
  const { target, key } = event;
  const isTyping = target.closest?.("textarea, select, dialog, input[type=text]");
  const wantsArrows = key.startsWith("Arrow") && target.closest?.("input");
  if (!experiment.link.present || isTyping || wantsArrows || event.ctrlKey || event.metaKey || event.altKey) return;
  const fixed = `${experiment.link.lock},${experiment.link.hide}`.split(",");
  const playable = Object.keys(experiment.form.controls).find((name) => experiment.form.controls[name].play);
  const [next, back] = [() => guide.next(), () => guide.back()];
  const action = {
    arrowright: next,
    pagedown: next,
    arrowleft: back,
    pageup: back,
    p: () => playable && !fixed.includes(playable) && user.play(playable),
    n: user.resample,
    escape: () => user.edit({ present: "0" }),
  }[key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}
