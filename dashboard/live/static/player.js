// Runs a slider by itself, one stop at a time, never ahead of its pictures.

import { nearestStop } from "./strip.js";

export class Player {
  field = null;
  #timer;

  constructor(experiment, changed) {
    this.experiment = experiment;
    this.changed = changed;
  }

  toggle(field) {
    const wasPlaying = this.field === field;
    this.stop();
    if (wasPlaying) return;
    const { experiment } = this;
    const stops = experiment.stopsOf(field);
    const at = () => nearestStop(stops, Number(experiment.link[field]));
    this.field = field;
    experiment.playing = true;
    experiment.slide(field, at() === stops.length - 1 ? 0 : at() + 1);
    this.#timer = setInterval(() => {
      if (at() === stops.length - 1) this.stop();
      else if (experiment.settled) experiment.slide(field, at() + 1);
    }, 1000 / experiment.form.controls[field].play);
    this.changed();
  }

  stop() {
    if (!this.field) return;
    clearInterval(this.#timer);
    this.field = null;
    this.experiment.playing = false;
    this.experiment.hold(this.experiment.holding);
  }
}
