// What every page of the course has: its address, the theme, and scripts and formulas that load when needed.
const SHARED_KEYS = ["theme", "present"]
const loading = new Map()

const byId = (id) => document.getElementById(id)
const query = () => Object.fromEntries(new URLSearchParams(location.search))
const shared = () => Object.fromEntries(Object.entries(query()).filter(([key]) => SHARED_KEYS.includes(key)))
const search = (keys) => `?${new URLSearchParams(keys)}`.replaceAll("%2C", ",")
const say = (message) => { byId("message").textContent = message }

// A page on a disk may fetch nothing, but it may load a script. The promise gives its element.
function load(src) {
  if (!loading.has(src)) {
    loading.set(src, new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), {src, async: false, charset: "utf-8"})
      script.onload = () => resolve(script)
      script.onerror = () => { loading.delete(src); reject(new Error(`${src} could not be loaded`)) }
      document.head.append(script)
    }))
  }
  return loading.get(src)
}

const [core, widgets, formulas] = page.bokeh
const loadBokeh = (part = widgets) => Promise.all([load(core), load(part)])

// A line may break after any picture, and would leave a full stop by itself.
function keepPunctuation(formula) {
  const whole = formula.closest(".term") ?? formula, next = whole.nextSibling
  const [marks] = next?.nodeType === Node.TEXT_NODE ? next.data.match(/^[.,;:?!)]*(?:'s)?/) : [""]
  if (!marks || formula.classList.contains("display")) return
  next.data = next.data.slice(marks.length)
  const joined = Object.assign(document.createElement("span"), {className: "unbroken"})
  whole.replaceWith(joined)
  joined.append(whole, marks)
}

// Until its scripts have loaded, a formula shows as its TeX.
async function typeset(root) {
  const waiting = () => root.querySelectorAll(".tex:not([role])")
  if (!waiting().length) return
  try { await loadBokeh(formulas) } catch { return }
  for (const formula of waiting()) {
    const tex = formula.textContent, drawn = page.texToSvg()(tex, {display: formula.classList.contains("display")})
    drawn.querySelectorAll("a").forEach((link) => link.replaceWith(...link.childNodes))
    formula.setAttribute("role", "img")
    formula.setAttribute("aria-label", tex)
    drawn.firstChild.setAttribute("aria-hidden", "true")
    formula.replaceChildren(drawn.firstChild)
    keepPunctuation(formula)
  }
}

function applyLook() {
  const {theme, present = ""} = query(), isPresent = ["true", "1", "yes"].includes(present.toLowerCase())
  document.documentElement.classList.toggle("dark", theme === "dark")
  document.documentElement.classList.toggle("present", isPresent)
  byId("theme").textContent = theme === "dark" ? "Light" : "Dark"
  byId("present").textContent = isPresent ? "Exit" : "Present"
}

function toggle(key, value, look) {
  const {[key]: _, ...rest} = query()
  const isOn = document.documentElement.classList.contains(look)
  history.replaceState(null, "", search(isOn ? rest : {...rest, [key]: value}))
  applyLook()
  dispatchEvent(new Event("look"))
}

// navigator.clipboard is absent on plain http, as on a classroom's network.
function copyLink({target}) {
  dispatchEvent(new Event("address"))
  const box = Object.assign(document.createElement("textarea"), {value: location.href, readOnly: true})
  box.style.cssText = "position: fixed; top: 0; opacity: 0"
  document.body.append(box)
  box.select()
  const isCopied = document.execCommand("copy")
  box.remove()
  target.focus()
  if (!isCopied) return prompt("Copy this link", location.href)
  target.textContent = "Copied"
  setTimeout(() => { target.textContent = "Copy link" }, 1500)
}

// The theme can change after a link is written, so a link takes it as it is followed.
function carry({target}) {
  const link = target.closest?.("a[href]")
  if (!link || link.protocol !== location.protocol || link.host !== location.host) return
  const to = new URL(link.href)
  SHARED_KEYS.forEach((key) => to.searchParams.delete(key))
  Object.entries(shared()).forEach(([key, value]) => to.searchParams.set(key, value))
  link.href = to
}

byId("theme").onclick = () => toggle("theme", "dark", "dark")
byId("present").onclick = () => toggle("present", "true", "present")
byId("copy").onclick = copyLink
for (const kind of ["click", "auxclick"]) document.addEventListener(kind, carry, true)
addEventListener("popstate", applyLook)
applyLook()
addEventListener("DOMContentLoaded", () => typeset(document.body))

Object.assign(page, {byId, query, shared, search, say, load, loadBokeh, typeset})
