// Adapts a plot that is drawn without another part of its figure.
export default ({absent, changes}, chart) => {
  if (chart.document?.get_model_by_id(absent) !== null) return
  for (const [model, properties] of changes) model.setv(properties)
}
