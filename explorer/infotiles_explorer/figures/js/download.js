// Saves the file that the server has put in `parcel`.
export default ({parcel}) => {
  const link = document.createElement("a")
  link.download = parcel.data.name[0]
  link.href = URL.createObjectURL(new Blob([parcel.data.content[0]], {type: "application/octet-stream"}))
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}
