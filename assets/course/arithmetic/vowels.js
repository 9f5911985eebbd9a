// Synthetic sounds. A vowel is a train of pulses through resonators in a row, as in Fant's source-filter model.
const {range, sum, random} = infotiles

const RATE = 8000, LENGTH = 256, BANK_DEPTH = 3
// Peterson and Barney's means for men, in Hz.
const VOWELS = [{word: "heed", formants: [270, 2290]}, {word: "had", formants: [660, 1720]}, {word: "hod", formants: [730, 1090]}]
const THIRD_FORMANT = 2900, PERIOD = 64, BANDWIDTH = 130, TILT = 0.8
const RADIUS = Math.exp(-Math.PI * BANDWIDTH / RATE)

// Each filter is y[n] = x[n] + a y[n − 1] + b y[n − 2]. The first gives the voice its falling spectrum.
const feedbacks = (formants) => [[TILT, 0], ...formants.map((hertz) => [2 * RADIUS * Math.cos(2 * Math.PI * hertz / RATE), -(RADIUS ** 2)])]

function voice(formants, {third = THIRD_FORMANT, period = PERIOD, length = LENGTH} = {}) {
  // The resonators settle during a first stretch, which is dropped.
  let samples = range(LENGTH + length).map((at) => Number(at % period === period >> 2) - 1 / period)
  for (const [a, b] of feedbacks([...formants, third])) {
    let [last, before] = [0, 0]
    samples = samples.map((value) => ([last, before] = [value + a * last + b * before, last])[0])
  }
  const steady = samples.slice(LENGTH), peak = Math.max(...steady.map(Math.abs))
  return steady.map((value) => value / peak)
}

// The gain in dB from the pulses to the vowel.
function response(formants, hertz) {
  const angle = 2 * Math.PI * hertz / RATE
  return -20 * sum(feedbacks([...formants, THIRD_FORMANT]).map(([a, b]) =>
    Math.log10(Math.hypot(1 - a * Math.cos(angle) - b * Math.cos(2 * angle), a * Math.sin(angle) + b * Math.sin(2 * angle)))))
}

// Hann's window, lest the jump from the last sample to the first spill into every band.
const faded = (samples) => samples.map((value, at) => value * Math.sin(Math.PI * at / samples.length) ** 2)

// Each band's share of the energy, in dB.
function bandLevels(samples, filters) {
  const {transform, energy} = infotiles.arithmetic.packets
  return transform(samples, BANK_DEPTH, filters)[BANK_DEPTH].map((band) => 10 * Math.log10(energy(band) / energy(samples)))
}

// The band levels of so many voices for each vowel, which differ in their formants and their pitch.
function examples(count, seed, filters) {
  const {normal, uniform} = random(seed), varied = (hertz, by) => hertz * Math.exp(by * normal())
  return VOWELS.map(({formants}) => range(count).map(() => bandLevels(faded(
    voice(formants.map((hertz) => varied(hertz, 0.1)), {third: varied(THIRD_FORMANT, 0.05), period: 48 + Math.floor(32 * uniform())})), filters)))
}

const SOUNDS = {
  click: ({time}) => range(LENGTH).map((at) => Number(at === Math.round(time * RATE / 1000))),
  tone: ({frequency}) => range(LENGTH).map((at) => Math.sin(2 * Math.PI * frequency * at / RATE)),
  chirp: () => range(LENGTH).map((at) => Math.sin(Math.PI * at * at / (2 * LENGTH))),
  // Differences lift the higher formants into sight, as is usual before a spectrogram.
  vowel: () => voice(VOWELS[1].formants).map((value, at, samples) => value - samples.at(at - 1)),
}

infotiles.arithmetic.vowels = {RATE, LENGTH, VOWELS, SOUNDS, voice, response, faded, bandLevels, examples}
