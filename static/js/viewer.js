// Keeps a video's playhead, its pictures and the details of its frames at the same point.
// As a custom element it starts afresh whenever htmx swaps it in.

import { Screen } from "./screen.js";

const POINT = ["frame", "at", "step", "whole"];

class VideoViewer extends HTMLElement {
  #requests = Promise.resolve();
  #waiting = 0;

  connectedCallback() {
    this.screen = new Screen(this, {
      onPlaying: (time) => this.#follow(time),
      onTrouble: (words) => this.#say(words),
    });
    this.addEventListener("click", (event) => this.#onClick(event));
    this.addEventListener("keydown", (event) => event.target === this.slider && this.#onKey(event));
    this.addEventListener("htmx:oobAfterSwap", ({ target }) => target.id === "lanes" && this.#refresh());
    this.#settle({ seeks: true });
  }

  // The lanes are drawn anew when the case changes, so nothing of them is kept.
  get slider() {
    return this.querySelector("[role=slider]");
  }

  get start() {
    return Number(this.slider.getAttribute("aria-valuemin"));
  }

  get length() {
    return Number(this.slider.getAttribute("aria-valuemax")) - this.start;
  }

  get slots() {
    return Number(this.slider.dataset.slots);
  }

  #refresh() {
    this.#drawPlayhead(this.playhead);
    this.#go(() => ({ frame: this.#moment.key, at: this.#moment.at }), { seeks: false });
  }

  get #moment() {
    return this.querySelector(".moment").dataset;
  }

  #onClick(event) {
    const lane = event.target.closest(".lane");
    if (lane) {
      const { left, width } = lane.getBoundingClientRect();
      const slot = ((event.clientX - left) / width) * this.slots - 0.5;
      return this.#go(() => ({ at: this.start + (slot / (this.slots - 1 || 1)) * this.length }));
    }
    const frame = event.target.closest("a, button, summary, [data-frame]")?.dataset.frame;
    if (frame === undefined || event.ctrlKey || event.metaKey || !getSelection().isCollapsed) return;
    event.preventDefault();
    this.#go(() => ({ frame }));
    this.querySelector(".viewer").scrollIntoView({ block: "nearest" });
  }

  #onKey(event) {
    const next = (at) => ({ at, step: 1 });
    const previous = (at) => ({ at, step: -1 });
    const move = {
      ArrowRight: next,
      ArrowUp: next,
      ArrowLeft: previous,
      ArrowDown: previous,
      PageUp: (at) => next(at + this.length / 10),
      PageDown: (at) => previous(at - this.length / 10),
      Home: () => ({ at: this.start }),
      End: () => ({ at: this.start + this.length }),
    }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " ") this.querySelector("[data-play]").click();
    else if (!move) return;
    else if (!event.repeat || !this.#waiting) this.#go(() => move(Number(this.#moment.at)));
    event.preventDefault();
  }

  #follow(time) {
    if (!("timed" in this.slider.dataset)) return;
    this.#drawPlayhead(time);
    if (!this.#waiting || this.screen.video.paused) this.#go(() => ({ at: time }), { seeks: false });
  }

  // One request at a time, since a step starts from where the one before it ended.
  #go(query, { seeks = true } = {}) {
    this.#waiting += 1;
    this.#requests = this.#requests
      .then(async () => {
        // The links in the answer keep the rest of this page's address, such as being in the queue.
        const kept = [...new URLSearchParams(location.search)].filter(([name]) => !POINT.includes(name));
        const search = new URLSearchParams([...kept, ...Object.entries(query())]);
        const response = await fetch(`${this.dataset.moments}?${search}`, { redirect: "error" });
        if (!response.ok) throw new Error(response.statusText);
        const html = await response.text();
        if (seeks) this.#say("");
        const slot = this.querySelector(".moment-slot");
        const hadFocus = slot.contains(document.activeElement);
        slot.innerHTML = html;
        if (hadFocus) slot.focus({ preventScroll: true });
        this.#settle({ seeks });
      })
      .catch(() => this.#say("The frames at that point could not be loaded. Reload the page."))
      .finally(() => (this.#waiting -= 1));
  }

  #settle({ seeks }) {
    const moment = this.#moment;
    if (seeks || moment.key !== this.shownKey) this.screen.showStill(moment);
    this.shownKey = moment.key;
    this.slider.setAttribute("aria-valuenow", moment.at);
    this.slider.setAttribute("aria-valuetext", moment.name);
    for (const row of this.querySelectorAll("tr[data-frame]")) {
      row.classList.toggle("is-chosen", row.dataset.line === moment.line);
    }
    if (!seeks) return;
    this.#drawPlayhead(Number(moment.at));
    if (moment.time) this.screen.seek(Number(moment.time));
  }

  #drawPlayhead(at) {
    this.playhead = at;
    const share = this.length ? Math.min(Math.max((at - this.start) / this.length, 0), 1) : 0;
    for (const line of this.querySelectorAll(".playhead")) {
      line.setAttribute("transform", `translate(${share * (this.slots - 1) + 0.5})`);
    }
  }

  #say(words) {
    if (!words && this.screen.video?.error) return;
    Object.assign(this.querySelector("[data-trouble]"), { textContent: words, hidden: !words });
  }
}

customElements.define("video-viewer", VideoViewer);
