// Gives the visitor a file.
function hand(file, name) {
  const link = Object.assign(document.createElement("a"), {download: name, href: URL.createObjectURL(file)})
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}
