import chalk from 'chalk'
import Table from 'cli-table3'
import width from 'string-width'
import { terminalWidth, wrap } from './text.ts'

const NO_BORDERS = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid'
    .split(' ')
    .map((part) => [part, '']),
)
const GAP = 2
const NARROWEST_LAST_COLUMN = 20
// cli-table3's layout is quadratic in rows, so a long table is laid out in pieces of the same widths.
const ROWS_A_PIECE = 20

/** Columns with no borders. The last one wraps to fit. Cells must already be `safe`. */
export function table(head: string[], rows: string[][]): string {
  const all = [head.map((title) => chalk.dim(title)), ...rows]
  const widths = head.map((_, column) => all.reduce((most, row) => Math.max(most, width(row[column] ?? '')), 1))
  const room = terminalWidth() - widths.slice(0, -1).reduce((sum, each) => sum + each + GAP, 0)
  const colWidths = [...widths.slice(0, -1), Math.min(widths.at(-1) ?? 0, Math.max(room, NARROWEST_LAST_COLUMN))]
  const pieces: string[] = []
  for (let start = 0; start < all.length; start += ROWS_A_PIECE) {
    const piece = new Table({
      chars: { ...NO_BORDERS, middle: ' '.repeat(GAP) },
      style: { 'padding-left': 0, 'padding-right': 0, head: [], border: [] },
      colWidths,
    })
    for (const row of all.slice(start, start + ROWS_A_PIECE)) {
      piece.push([...row.slice(0, -1), wrap(row.at(-1) ?? '', colWidths.at(-1) ?? room)])
    }
    pieces.push(piece.toString())
  }
  return pieces.join('\n').replaceAll(/ +$/gm, '')
}
