import axe from 'axe-core'
import { expect } from 'chai'
import { chromium } from 'playwright-core'
import { needs, onPath } from './sandbox.ts'

/** The system's Chromium, with one page, and every script error, policy breach and outside request that it meets. */
export async function openBrowser(test) {
  const executablePath = onPath('chromium') ?? onPath('chromium-browser')
  needs(test, 'chromium', executablePath)
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } })
  page.setDefaultTimeout(60_000)
  const faults = []
  page.on('pageerror', ({ message }) => faults.push(message))
  page.on(
    'console',
    (line) => line.type() === 'error' && !/Failed to load/.test(line.text()) && faults.push(line.text()),
  )
  page.on('request', (sent) => new URL(sent.url()).hostname !== '127.0.0.1' && faults.push(sent.url()))
  return { browser, page, faults }
}

/** Light and wide, then dark and narrow: axe finds no serious fault, and nothing scrolls sideways. */
export async function expectAccessible(page) {
  if (!(await page.evaluate('window.axe !== undefined'))) await page.evaluate(axe.source)
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1280],
  ]) {
    await Promise.all([page.emulateMedia({ colorScheme }), page.setViewportSize({ width, height: 900 })])
    const { violations, passes } = await page.evaluate('axe.run({ preload: false })')
    const found = violations.map(({ id, impact, nodes }) => ({ id, impact, at: nodes.map(({ html }) => html).join() }))
    expect(found.filter(({ impact }) => impact === 'serious' || impact === 'critical')).to.deep.equal([])
    expect(passes).to.not.be.empty
    expect(await page.evaluate('document.documentElement.scrollWidth')).to.be.at.most(width)
  }
}
