// Gives Bokeh a WebSocket that outlives its connection, and says when there is none. See runtime/tether.py.
{
  const Wire = WebSocket
  const COUNT = "~", SEEN = "infotiles-seen", GONE = 4410, RESTARTED = "Unknown token.", ABANDONED = 4000
  // In seconds of the timer, which stands still while the browser itself is busy.
  const SILENCE = 4, SILENCE_UNTIL_NOTICE = 7, RETRY = 2
  const LOST = "The connection to the server is lost, so this page is not live. Trying again…"
  const SILENT = "The server does not answer, so this page is not live. Trying again…"
  const ENDED = "The server has closed this page."
  const REOPENED = "so this page was reopened from its address. Any upload or recording must be given again."

  const notice = document.createElement("div")
  notice.id = "connection"
  notice.setAttribute("role", "alert")
  notice.style.cssText = `position: fixed; z-index: 9999; bottom: 16px; left: 0; right: 0; margin: auto;
    width: fit-content; max-width: min(80vw, 640px); padding: 10px 16px; border-radius: 4px; background: #14324a;
    color: #fff; border-left: 6px solid #e69f00; font: 15px/1.5 Roboto, sans-serif; box-shadow: 0 2px 12px #0008`

  function say(text, label, action) {
    if (notice.isConnected && notice.firstChild.data === text) return
    notice.replaceChildren(text)
    if (label) {
      const button = Object.assign(document.createElement("button"), {textContent: label, onclick: action})
      button.style.cssText = "margin-left: 12px; font: inherit; cursor: pointer"
      notice.append(button)
    }
    // It stands outside the body, which is faded.
    document.documentElement.append(notice)
  }

  function fade(isFaded) {
    document.body.inert = isFaded
    Object.assign(document.body.style, isFaded ? {opacity: 0.4, filter: "grayscale(1)"} : {opacity: "", filter: ""})
  }

  // The history carries the reason over a reload, for a lesson's frame too.
  const reopened = history.state?.reopened
  if (reopened) history.replaceState(null, "")
  if (reopened?.why) say(`${reopened.why}, ${REOPENED}`, "Close", () => notice.remove())

  class Tether extends EventTarget {
    readyState = Wire.CONNECTING
    #url; #protocols; #wire; #timer
    #backlog = []; #confirmed = 0; #received = 0
    #isLive = false; #wasClosed = false; #silent = 0; #waited = 0; #patience = SILENCE

    constructor(url, protocols) {
      super()
      this.#url = new URL(url)
      this.#protocols = protocols
      this.#timer = setInterval(() => this.#tick(), 1000)
      this.#connect()
      addEventListener("pagehide", () => this.#end())
      addEventListener("pageshow", (event) => event.persisted && location.reload())
    }

    send(frame) {
      this.#backlog.push(frame)
      if (this.#isLive) this.#wire.send(frame)
    }

    close() {
      this.#end()
      say(ENDED, "Reopen it", () => location.reload())
    }

    #connect() {
      this.#url.searchParams.set(SEEN, this.readyState === Wire.OPEN ? this.#received : "new")
      this.#wire = Object.assign(new Wire(this.#url, this.#protocols), {
        binaryType: "arraybuffer",
        onmessage: (event) => this.#receive(event),
        onclose: (event) => this.#lose(event),
      })
    }

    #receive(event) {
      this.#silent = this.#waited = 0
      if (typeof event.data !== "string" || !event.data.startsWith(COUNT)) {
        this.#received += 1
        return this.onmessage(event)
      }
      const count = Number(event.data.slice(1))
      this.#backlog.splice(0, count - this.#confirmed)
      this.#confirmed = count
      this.#wire.send(COUNT + this.#received)
      if (this.#isLive) this.#patience = SILENCE
      else this.#resume()
    }

    #resume() {
      this.#isLive = true
      this.#wasClosed = false
      this.#backlog.forEach((frame) => this.#wire.send(frame))
      if (document.body.inert) notice.remove()
      fade(false)
      if (this.readyState === Wire.CONNECTING) {
        this.readyState = Wire.OPEN
        this.onopen()
      }
    }

    #tick() {
      this.#silent += 1
      this.#waited += 1
      if (this.#silent >= (this.#wasClosed ? 2 : SILENCE_UNTIL_NOTICE)) {
        fade(true)
        say(this.#wasClosed ? LOST : SILENT)
      }
      if (this.#waited < (!this.#wire ? RETRY : this.#isLive ? this.#patience : SILENCE)) return
      // A large frame on a slow network looks like silence, and must get through in the end.
      if (this.#isLive) this.#patience *= 2
      this.#drop(ABANDONED)
      this.#connect()
    }

    #lose({code, reason}) {
      const wasLive = this.#isLive
      this.#drop(ABANDONED)
      this.#wasClosed = true
      if (code !== GONE) return void (wasLive && this.#connect())
      // A page that fails as it opens would be reopened for ever.
      if (wasLive || (reopened && reason !== RESTARTED && performance.now() < 10_000)) return this.close()
      this.#end()
      const why = reason === RESTARTED ? "The server was restarted" : "The connection was lost for too long"
      history.replaceState({reopened: {why: this.readyState === Wire.OPEN && why}}, "")
      say("Reopening this page…")
      location.reload()
    }

    #end() {
      clearInterval(this.#timer)
      this.#drop(1000)
      fade(true)
    }

    #drop(code) {
      if (this.#wire) Object.assign(this.#wire, {onmessage: null, onclose: null}).close(code)
      this.#wire = null
      this.#isLive = false
      this.#waited = 0
    }
  }

  window.WebSocket = new Proxy(Wire, {
    construct: (_, [url, protocols]) => protocols?.[0] === "bokeh" ? new Tether(url, protocols) : new Wire(url, protocols),
  })
}
