// The question, to which a student commits before the figure can be worked, and then its answer.
const {h, render, button} = infotiles

// The step's own HTML, which the server has made safe.
const block = (tag, html, attributes) => h(tag, {opaque: true, "data-html": html, ...attributes})

function fill(root) {
  for (const element of root.querySelectorAll("[data-html]")) {
    if (element.filled !== element.dataset.html) element.innerHTML = element.filled = element.dataset.html
  }
  page.typeset(root)
}

// What the text may mean. A comma can be a decimal mark, or part thousands, and "1,250" can be either.
function numbersIn(text) {
  const plain = text.replace("−", "-").replace(/[\s%]/g, "")
  return [plain.replaceAll(",", "."), plain.replace(/,(?=\d{3}\b)/g, "")].map((each) => {
    const [above, below = "1", ...rest] = each.split("/")
    return above === "" || rest.length ? NaN : above / below
  }).filter(Number.isFinite)
}

function isGuess({choices, quantity}, guess) {
  if (choices.length) return /^\d+$/.test(guess) && guess >= 1 && guess <= choices.length
  return quantity ? numbersIn(guess).length > 0 : guess.trim() !== ""
}

function asking(step, guess, commit) {
  const {choices, quantity} = step
  if (choices.length) {
    return h("div", {class: "choices"}, choices.map((html, at) => block("button", html,
      {type: "button", disabled: guess !== "", "aria-pressed": String(guess === `${at + 1}`), onclick: () => commit(`${at + 1}`)})))
  }
  const onsubmit = (event) => {
    event.preventDefault()
    const box = event.target.querySelector("input")
    if (isGuess(step, box.value)) return commit(box.value.trim())
    box.setCustomValidity(quantity ? "Type a number, such as 0.5" : "Type what you expect")
    box.reportValidity()
  }
  const label = step.figure ? "Your prediction" : "Your answer"
  return h("form", {onsubmit},
    h("input", {"aria-label": label, placeholder: quantity ? "A number" : "In a few words", maxlength: 200, autocomplete: "off",
      disabled: guess !== "", value: guess || undefined, oninput: ({target}) => target.setCustomValidity("")}),
    quantity?.unit && h("span", null, quantity.unit),
    h("button", {disabled: guess !== ""}, "Commit"))
}

function verdict({choices, right, quantity}, guess) {
  if (quantity) return numbersIn(guess).some((each) => Math.abs(each - quantity.value) <= quantity.tolerance + 1e-9)
  return choices.length && right !== null ? guess - 1 === right : null
}

function answering(step, guess, commit) {
  if (guess === "") return null
  const again = button(step.figure ? "Predict again" : "Answer again", () => commit(""), {class: "plain"})
  if (!step.answer) return h("div", {class: "card"}, h("p", null, "Write it down: your teacher has the key to this set."), again)
  const isRight = verdict(step, guess)
  const ontoggle = ({target}) => target.open && target.scrollIntoView({block: "nearest"})
  return h("details", {class: "card", open: !step.figure, ontoggle},
    h("summary", null, step.figure ? "Try it, then show the answer" : "The answer"),
    isRight !== null && h("p", {class: "verdict"}, isRight ? "✓ You had it." : step.figure ? "✗ Not what you expected." : "✗ Not this time."),
    block("div", step.answer), again)
}

// `key` names the step, so that nothing typed or opened in one is left in the next.
function showPrediction(step, key, guess, commit) {
  const [question, answer] = ["question", "answer"].map(page.byId)
  render(question, step.question && h("div", {class: "card", key: `${key} ${guess}`},
    h("h3", null, step.figure ? "Predict first" : "Work it out"), block("div", step.question), asking(step, guess, commit)))
  render(answer, step.question && h("div", {key}, answering(step, guess, commit)))
  fill(question)
  fill(answer)
}

Object.assign(page, {showPrediction, isGuess})
