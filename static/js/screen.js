// The pictures of a video's viewer: the player, a frame's image, and the blur over both.

const BLUR = "verdicts.blur";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // Storage is blocked, so every page starts blurred.
  }
}

export class Screen {
  video = null;
  #time = 0;
  #allowedHosts = new Set();

  constructor(viewer, { onPlaying, onTrouble }) {
    Object.assign(this, { viewer, onPlaying, onTrouble });
    this.find = (selector) => viewer.querySelector(selector);
    const blur = this.find("[data-blur]");
    blur.checked = withStorage((storage) => storage.getItem(BLUR)) !== "off";
    blur.onchange = () => {
      withStorage((storage) => storage.setItem(BLUR, blur.checked ? "on" : "off"));
      this.#applyBlur();
    };
    const uploaded = this.find("video");
    const consent = this.find("[data-remote-video]");
    this.hasPlayer = Boolean(uploaded ?? consent);
    if (uploaded) this.#attach(uploaded, "This browser cannot play the uploaded video.");
    if (consent) consent.onclick = () => this.#loadRemoteVideo(consent);
    this.#applyBlur();
  }

  seek(time) {
    this.#time = time;
    if (this.video) this.video.currentTime = time;
  }

  showStill(moment) {
    const { image, remote, host, name } = moment;
    const still = this.find("[data-still]");
    if (image || remote) still.hidden = this.find(".screen").hidden = false;
    else if (this.hasPlayer) still.hidden = true;
    if (image) still.replaceChildren(make("img", { src: image, alt: `The frame at ${name}` }));
    else if (!remote) still.replaceChildren("This frame has no image.");
    else if (this.#allowedHosts.has(host)) still.replaceChildren(this.#framed(remote, host));
    else still.replaceChildren(this.#consentToImages(moment));
  }

  #consentToImages(moment) {
    const onclick = () => {
      this.#allowedHosts.add(moment.host);
      this.showStill(moment);
      this.find("[role=slider]").focus();
    };
    return make("button", { type: "button", className: "button", textContent: `Load images from ${moment.host}`, onclick });
  }

  // Remote media lives in a page of its own, whose content security policy lets in that one host.
  #framed(src, host, onVideo) {
    const frame = make("iframe", { src, title: `Media from ${host}`, tabIndex: -1 });
    const trouble = `${host} gave nothing that can be shown here. The link may be a web page, be gone, or lead to another host.`;
    frame.onload = () => {
      const media = frame.contentDocument?.querySelector("video, img");
      if (media?.localName === "video") onVideo(media, trouble);
      else if (!media?.naturalWidth) this.onTrouble(trouble);
    };
    return frame;
  }

  #loadRemoteVideo(consent) {
    const { remoteVideo, host } = consent.dataset;
    consent.replaceWith(
      this.#framed(remoteVideo, host, (video, trouble) => {
        this.#attach(video, trouble);
        this.find("[data-play]").focus();
      }),
    );
  }

  // The blur would hide the browser's own controls, so playing and sound have switches outside it.
  #attach(video, trouble) {
    const [play, sound] = [this.find("[data-play]"), this.find("[data-sound]")];
    this.video = video;
    video.muted = true;
    video.currentTime = this.#time;
    play.hidden = sound.parentElement.hidden = sound.checked = false;
    // A failure to play is reported by the error event.
    play.onclick = () => (video.paused ? video.play().catch(() => {}) : video.pause());
    sound.onchange = () => (video.muted = !sound.checked);
    video.onvolumechange = () => (sound.checked = !video.muted);
    video.onplay = video.onpause = () => (play.textContent = video.paused ? "Play" : "Pause");
    const position = Object.assign(this.find("[data-position]"), { hidden: false });
    position.oninput = () => (video.currentTime = (position.value / 100) * video.duration || 0);
    video.ontimeupdate = () => {
      position.value = (100 * video.currentTime) / video.duration || 0;
      if (Math.abs(video.currentTime - Math.min(this.#time, video.duration)) < 0.01) return;
      this.onPlaying((this.#time = video.currentTime));
    };
    video.onerror = () => this.onTrouble(trouble);
    if (video.error) this.onTrouble(trouble);
    this.#applyBlur();
  }

  #applyBlur() {
    const isSharp = !this.find("[data-blur]").checked;
    this.viewer.toggleAttribute("data-sharp", isSharp);
    if (this.video) this.video.controls = isSharp;
  }
}
