// The tracks' pictures, from results that docs/front_page.py has stored in the unit square.
const {h, render} = infotiles

const tiles = (boxes, x, y, fill) => boxes.map(([left, bottom, right, top, shade]) =>
  h("rect", {x: x(left), y: y(top), width: x(right) - x(left), height: y(bottom) - y(top), fill: fill(shade),
    "fill-opacity": 0.85 * Math.abs(shade), stroke: "var(--line)"}))

const PICTURES = {
  cells: ["A wavy cloud of points, cut into cells", ({boxes, points}, x, y) => [
    tiles(boxes, x, y, (shade) => (shade > 0 ? "var(--orange)" : "var(--sky)")),
    points.map(([across, up]) => h("circle", {cx: x(across), cy: y(up), r: 1.3, fill: "var(--ink)"}))]],
  packets: ["A rising tone, in tiles of time and frequency", ({boxes}, x, y) => tiles(boxes, x, y, () => "var(--blue)")],
  map: ["A map with one dot for each data set", ({points}, x, y) => points.map(([across, up, shade]) =>
    h("circle", {cx: x(across), cy: y(up), r: 3, fill: `color-mix(in oklab, var(--orange) ${100 * shade}%, var(--blue))`}))],
}

for (const element of document.querySelectorAll("[data-picture]")) {
  const name = element.dataset.picture, [label, marks] = PICTURES[name]
  new ResizeObserver(() => {
    const {clientWidth: width, clientHeight: height} = element
    const [x, y] = [[4, width - 4], [height - 4, 4]].map((pixels) => infotiles.scale([0, 1], pixels))
    render(element, h("svg", {width, height, role: "img", "aria-label": label}, marks(page.pictures[name], x, y)))
  }).observe(element)
}
