// The slider's tags are the positions that play and step visit.
const WHOLE_RUN_MS = 9000
const SLOWEST_MS = 700
const FASTEST_MS = 60
let timer = null

export default ({slider, play, step}, event) => {
  const next = () => slider.tags.find((stop) => stop > slider.value + 1e-9)
  const rewind = () => { slider.value = slider.tags[0] ?? slider.start }
  const pause = () => {
    clearInterval(timer)
    timer = null
    play.label = "Play"
  }

  const wasPlaying = timer !== null
  pause()
  if (event.origin === step) {
    slider.value = next() ?? slider.tags[0] ?? slider.value
  } else if (event.origin !== play) {
    rewind()
  } else if (!wasPlaying) {
    if (next() === undefined) rewind()
    play.label = "Pause"
    timer = setInterval(() => {
      slider.value = next() ?? slider.value
      if (next() === undefined) pause()
    }, Math.max(FASTEST_MS, Math.min(SLOWEST_MS, WHOLE_RUN_MS / slider.tags.length)))
  }
}
