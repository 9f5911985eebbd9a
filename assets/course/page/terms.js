// A term of the glossary explains itself on hover, on a tap, and with the focus.
const tip = page.byId("meaning")
let shown = null

async function show(term) {
  if (term === shown) return
  shown?.removeAttribute("aria-describedby")
  shown = term
  tip.hidden = !term
  if (!term) return
  term.setAttribute("aria-describedby", tip.id)
  tip.innerHTML = page.terms[term.dataset.term]
  tip.prepend(Object.assign(document.createElement("b"), {textContent: term.dataset.term}))
  place(term)
  await page.typeset(tip)
  if (shown === term) place(term)
}

function place(term) {
  const box = term.getBoundingClientRect(), room = document.documentElement.clientWidth
  tip.style.left = `${infotiles.clamp(box.left, 8, room - tip.offsetWidth - 8)}px`
  const fitsBelow = box.bottom + tip.offsetHeight + 12 < innerHeight
  tip.style.top = `${fitsBelow ? box.bottom + 6 : Math.max(0, box.top - tip.offsetHeight - 6)}px`
}

const termAt = ({target}) => target.closest?.(".term") ?? null
document.addEventListener("pointerover", (event) => event.pointerType === "mouse" && show(termAt(event)))
for (const kind of ["click", "focusin"]) document.addEventListener(kind, (event) => show(termAt(event)))
document.addEventListener("keydown", ({key}) => key === "Escape" && show(null))
document.addEventListener("scroll", () => shown?.isConnected ? place(shown) : show(null), true)
