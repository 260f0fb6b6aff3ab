/** Rows as objects, keyed by the header line. */
export function parseCsv(text) {
  const [header, ...rows] = text.trim().split(/\r?\n/).map(fieldsOf)
  return rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])))
}

function fieldsOf(line) {
  return line.split(',')
}
