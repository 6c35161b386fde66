import type { VNode } from 'preact'
import { useAnswer } from '../api.ts'
import { number, shortDay } from '../format.ts'
import { Lightbulb } from '../icons.ts'
import { LearningText } from '../learnings/table.tsx'
import { chosenDays, chosenRepository, PeriodFilter, RepositoryFilter, type PageProps } from '../parts/filters.tsx'
import { Card, Figures, PageHead } from '../parts/frame.tsx'
import { Empty, Ready } from '../parts/states.tsx'
import { linkTo } from '../place.ts'
import { Categories, Growth, type Overview } from './charts.tsx'

export function KnowledgePage(props: PageProps): VNode {
  const days = chosenDays(props.place)
  const loaded = useAnswer('GET /api/overview', { repoId: chosenRepository(props), days })
  return (
    <>
      <PageHead title="Knowledge Base" about="What your agents have been taught, across repositories.">
        <RepositoryFilter {...props} orAll />
        <PeriodFilter place={props.place} />
      </PageHead>
      <Ready loaded={loaded}>{(overview) => <Summary overview={overview} />}</Ready>
    </>
  )
}

function Summary({ overview }: { overview: Overview }): VNode {
  const { total, added, pending, growth, categories } = overview
  const period = `${growth.length} days`
  const figures = {
    Learnings: number(total),
    [`New in ${period}`]: number(added),
    'Pending a signature': number(pending),
    Categories: number(categories.length),
  }
  return (
    <>
      <Figures figures={figures} />
      {added === 0 ? (
        <div class="card">
          <Empty Icon={Lightbulb} title={total === 0 ? 'Nothing has been taught yet' : `Nothing new in ${period}`}>
            Add a learning on the <a href={linkTo({ page: 'learnings' })}>Learnings</a> page, or run{' '}
            <code>craik learn</code>.
          </Empty>
        </div>
      ) : (
        <div class="panels">
          <Growth growth={growth} />
          <Categories categories={categories} />
          <Latest latest={overview.latest} />
          <TopRepositories repositories={overview.repositories} />
        </div>
      )}
    </>
  )
}

function Latest({ latest }: Pick<Overview, 'latest'>): VNode {
  return (
    <Card title="Latest learnings">
      <ol class="rows">
        {latest.map((learning) => (
          <li key={learning.repoId + learning.id}>
            <LearningText learning={learning} withRepository />
            <time class="muted">{shortDay(learning.createdAt)}</time>
          </li>
        ))}
      </ol>
    </Card>
  )
}

function TopRepositories({ repositories }: Pick<Overview, 'repositories'>): VNode {
  return (
    <Card title="Top repositories" aside={<span class="muted">new learnings</span>}>
      <ol class="ranking">
        {repositories.map(({ repoId, count }) => (
          <li key={repoId}>
            <a href={linkTo({ page: 'learnings', repo: repoId })}>{repoId}</a>
            <span>{number(count)}</span>
            <div class="bar">
              <div style={{ width: `${(100 * count) / repositories[0]!.count}%` }} />
            </div>
          </li>
        ))}
      </ol>
    </Card>
  )
}
