// Writes the readings that a readout's tags hold.
export default ({readout, places}) => readout.tags.forEach((reading, at) => {
  const [number, ...label] = reading.split("\n")
  write(places[at][0], number)
  write(places[at][1], label.join("\n"))
})
