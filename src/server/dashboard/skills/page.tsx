import type { VNode } from 'preact'
import { plural } from '../../../system/text.ts'
import { useAnswer } from '../api.ts'
import { number, percent } from '../format.ts'
import { Wrench } from '../icons.ts'
import { Badge } from '../parts/badge.tsx'
import { chosenRepository, PeriodFilter, RepositoryFilter, type PageProps } from '../parts/filters.tsx'
import { PageHead } from '../parts/frame.tsx'
import { Empty, Ready } from '../parts/states.tsx'
import { linkTo, type Place } from '../place.ts'
import { ProposalView } from './proposal.tsx'
import { SkillView, type Skill } from './skill.tsx'
import { successOf, usesOf } from './use-chart.tsx'

export function SkillsPage(props: PageProps): VNode {
  const { place } = props
  const repoId = chosenRepository(props) ?? props.repositories[0]!.repoId
  if (place.proposal) return <ProposalView key={place.proposal} place={place} repoId={repoId} id={place.proposal} />
  return (
    <>
      <PageHead title="Skills" about="How each skill fares, what is proposed, and who signed what.">
        <RepositoryFilter {...props} />
        <PeriodFilter place={place} />
      </PageHead>
      <Skills key={repoId} place={{ ...place, repo: repoId }} repoId={repoId} />
    </>
  )
}

function Skills({ place, repoId }: { place: Place; repoId: string }): VNode {
  return (
    <Ready loaded={useAnswer('GET /api/skills', { repoId })}>
      {({ items }) => {
        const chosen = items.find(({ skill }) => skill === place.skill) ?? items[0]
        return chosen ? (
          <div class="skills">
            <nav class="card skill-list" aria-label="Skills">
              {items.map((skill) => (
                <SkillLink key={skill.skill} skill={skill} place={place} current={skill === chosen} />
              ))}
            </nav>
            <SkillView key={chosen.skill} skill={chosen} repoId={repoId} place={{ ...place, skill: chosen.skill }} />
          </div>
        ) : (
          <div class="card">
            <Empty Icon={Wrench} title="This repository has no skills">
              Write <code>.claude/skills/NAME/SKILL.md</code>, then run <code>craik review</code>.
            </Empty>
          </div>
        )
      }}
    </Ready>
  )
}

function SkillLink({ skill, place, current }: { skill: Skill; place: Place; current: boolean }): VNode {
  const [uses, success] = [usesOf(skill), successOf(skill)]
  return (
    <a href={linkTo({ ...place, skill: skill.skill })} aria-current={current}>
      <strong>{skill.skill}</strong>
      <span class="muted">
        {uses === 0 ? 'not used yet' : `${number(uses)} ${uses === 1 ? 'use' : 'uses'} in all`}
        {success !== null && ` · ${percent(success)} succeed`}
      </span>
      <span class="tags">
        {skill.status !== 'approved' && <Badge status={skill.status} />}
        {skill.rollback && <Badge status="regressed" />}
        {skill.openProposals > 0 && <Badge status="pending" label={plural(skill.openProposals, 'proposal')} />}
      </span>
    </a>
  )
}
