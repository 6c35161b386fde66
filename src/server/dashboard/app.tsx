import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { plural } from '../../system/text.ts'
import { useAnswer } from './api.ts'
import { ChartLine, KeyRound, Lightbulb, PenLine, Wrench } from './icons.ts'
import { KnowledgePage } from './knowledge/page.tsx'
import { LearningsPage } from './learnings/page.tsx'
import logo from './logo.svg'
import type { Repository } from './parts/filters.tsx'
import { Empty, Ready } from './parts/states.tsx'
import { linkTo, usePlace } from './place.ts'
import { SkillsPage } from './skills/page.tsx'

const PAGES = [
  { page: 'learnings', title: 'Learnings', Icon: Lightbulb, Page: LearningsPage },
  { page: 'knowledge', title: 'Knowledge Base', Icon: ChartLine, Page: KnowledgePage },
  { page: 'skills', title: 'Skills', Icon: Wrench, Page: SkillsPage },
]

export function App(): VNode {
  const place = usePlace()
  const repositories = useAnswer('GET /api/repositories', {})
  const current = PAGES.find(({ page }) => page === place.page) ?? PAGES[0]!
  useEffect(() => void (document.title = `${current.title} · craik`), [current])
  useEffect(() => scrollTo(0, 0), [current, place.proposal, place.at])
  if (repositories.failure?.code === 'no-session') return <SignedOut />
  return (
    <div class="shell">
      <header class="sidebar">
        <p class="brand">
          <img src={logo} alt="" width="28" height="28" /> craik
        </p>
        <nav aria-label="Pages">
          {PAGES.map(({ page, title, Icon }) => (
            <a key={page} href={linkTo({ page, repo: place.repo })} aria-current={page === current.page && 'page'}>
              <Icon /> {title}
            </a>
          ))}
        </nav>
        <Waiting repositories={repositories.data?.items ?? []} />
      </header>
      <main>
        <Ready loaded={repositories}>{({ items }) => <current.Page place={place} repositories={items} />}</Ready>
      </main>
    </div>
  )
}

function Waiting({ repositories }: { repositories: Repository[] }): VNode {
  const count = repositories.reduce((sum, { waiting }) => sum + waiting, 0)
  return (
    <div class="waiting" role="status">
      {count > 0 && (
        <p>
          <strong>
            <PenLine /> {plural(count, 'change')} to review
          </strong>
          <span>
            Sign where <code>craik serve</code> runs, or with <code>craik review</code>.
          </span>
        </p>
      )}
    </div>
  )
}

function SignedOut(): VNode {
  return (
    <main class="signed-out">
      <h1 class="brand">
        <img src={logo} alt="" width="28" height="28" /> craik
      </h1>
      <div class="card">
        <Empty Icon={KeyRound} title="This browser is not signed in">
          Open the link that <code>craik serve</code> printed. Each run prints a new one.
        </Empty>
      </div>
    </main>
  )
}
