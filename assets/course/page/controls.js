// A step's controls. Values are text, as the address writes them.
const {h, clamp} = infotiles

const KINDS = {
  switch: (_, value, set) =>
    h("input", {type: "checkbox", role: "switch", checked: value === "true", onchange: ({target}) => set(String(target.checked))}),
  select: ({options}, value, set) => h("select", {value, onchange: ({target}) => set(target.value)},
    options.map((option) => h("option", {value: option.value}, option.words))),
  stops({options}, value, set) {
    const away = options.map((option) => (option.value === value ? 0 : Math.abs(option.value - value)))
    const at = Math.max(0, away.indexOf(Math.min(...away))), words = away[at] ? value : options[at].words
    const oninput = ({target}) => set(options[target.value].value)
    return [h("output", null, words),
      h("input", {type: "range", min: 0, max: options.length - 1, value: at, "aria-valuetext": words, oninput})]
  },
  range: ({limits}, value, set) => [h("output", null, Number(value).toLocaleString("en").replace("-", "−")),
    h("input", {type: "range", ...limits, value, oninput: ({target}) => set(target.value)})],
  number: ({limits}, value, set) => h("input", {type: "number", ...limits, value,
    onchange: ({target}) => set(String(clamp(Math.round(target.value), limits.min, limits.max)))}),
}

page.controls = (controls, values, onInput) => controls.map((control) =>
  h("label", {class: control.kind, key: control.key}, h("span", {id: `label-${control.key}`}, control.label),
    [KINDS[control.kind](control, values[control.key], (value) => onInput(control.key, value))].flat().map((part) => {
      if (part.tag !== "output") Object.assign(part.attributes, {name: control.key, "aria-labelledby": `label-${control.key}`})
      return part
    })))
