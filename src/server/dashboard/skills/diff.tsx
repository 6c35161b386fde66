import type { VNode } from 'preact'
import type { FileDiff } from '../../diff.ts'

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed' }

export function Diff({ file: { path, remarks, hunks } }: { file: FileDiff }): VNode {
  return (
    <div class="diff">
      <h3>
        <code>{path}</code> <span class="muted">{remarks}</span>
      </h3>
      <table>
        {hunks.map((hunk) => (
          <Hunk key={hunk.newStart} {...hunk} />
        ))}
      </table>
    </div>
  )
}

function Hunk({ oldStart, newStart, lines }: FileDiff['hunks'][number]): VNode {
  let [old, now] = [oldStart, newStart]
  return (
    <tbody>
      {lines.map((line, at) => (
        <tr key={at} class={KINDS[line[0]!]}>
          <td>{line[0] !== '+' && old++}</td>
          <td>{line[0] !== '-' && now++}</td>
          <td>{line[0]}</td>
          <td>{line.slice(1)}</td>
        </tr>
      ))}
    </tbody>
  )
}
