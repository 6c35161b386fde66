// Written after the second batch was mended, again without running the rules: what agents and their tools print.
import { grouped, keyLeak, leak, toBase64, type Leak, type Maker } from './make.ts'

export function lastLeaks(make: Maker): Record<string, Leak[]> {
  const { alnum, base64, card, digits, hex, jwt, key, password, upper, urlSafe, uuid, word } = make
  return {
    credentials: [
      leak`fatal: could not read from 'https://x-access-token:ghs_${alnum(36)}@github.com/a/b.git/'`,
      leak`oauth_token: gho_${alnum(36)}`,
      leak`aws_session_token = ${base64(200)}`,
      leak`"SecretAccessKey": "${base64(40)}",`,
      leak`AZURE_CLIENT_SECRET=${`${alnum(3)}8Q~${urlSafe(34)}`}`,
      leak`Error: 401 for key=AIza${urlSafe(35)}`,
      leak`Request failed with token ${jwt()}.`,
      leak`Cookie: session=${jwt()}`,
      leak`set-cookie: auth=${word()}; Secure`,
      leak`-H "X-API-KEY:${alnum(12)}"`,
      leak`Authorization:Bearer ${urlSafe(18)}`,
      leak`authorization = "Basic ${toBase64(`${word()}:${word()}`)}"`,
      leak`mysql://root:${`p@${word()}:1`}@127.0.0.1/db`,
      leak`sqlserver://db:1433;user=sa;password=${password()};`,
      leak`DATABASE_URL="postgres://u:${`${word()}#${digits(2)}`}@h/db"`,
      leak`rediss://default:${digits(9)}@cache:6380`,
      leak`https://example.org/reset?token=${word()}`,
      leak`https://example.org/v1?key=${hex(32)}`,
      leak`https://example.org/feed?auth=${alnum(10)}&x=1`,
      leak`tool --secret=${word()} --db-password "${`${word()} ${word()}`}"`,
      leak`tool -password ${password()}`,
      leak`tool --access-token\t${alnum(16)}`,
      leak`mongosh -u a -p '${password()}' db`,
      leak`export GITHUB_TOKEN='${word()}'`,
      leak`MY_SERVICE_API_KEY = ${alnum(9)}`,
      leak`STRIPE_SECRET: ${`${word()}_${digits(4)}`}`,
      leak`- POSTGRES_PASSWORD=${word()}`,
      leak`  adminPassword: ${`${word()}-${word()}`}`,
      leak`password: '${`${word()}''s${digits(2)}`}'`,
      leak`password: ${`$${word()}9!`}`,
      leak`password="${`the ${word()} of ${word()} 9`}"`,
      leak`PASSWORD=${`${word()}(${digits(2)})`}`,
      leak`secret_key = '${`${word()}.${word()}`}'`,
      leak`{"token":"${`${word()}-${word()}-${word()}`}"}`,
      leak`{"secret": "${word()}"}`,
      leak`{"password": ${digits(8)}}`,
      leak`{\n  "client_secret":\n    "${alnum(24)}"\n}`,
      leak`{"env":"API_KEY=${alnum(20)}\\nDEBUG=1"}`,
      leak`msg="login failed" user=bob pass=${password()}`,
      leak`heroku token ${uuid()}`,
      leak`Here is the key: ${alnum(32)}`,
      leak`apikey ${upper(20)}`,
      leak`use the password ${`${word()}${digits(3)}`} to log in`,
      leak`**Password:** \`${password()}\``,
      keyLeak(`error parsing "${key('ec').slice(0, 90).replaceAll('\n', '\\n')}…"`),
      keyLeak(`-----BEGIN ENCRYPTED PRIVATE KEY-----\n${base64(64)}\n${base64(17)}`),
    ],
    people: [
      leak`Reported by ${`${word()}@gmail.com`}, again`,
      leak`"email":"${`${word()}.o-${word()}@sub.dept.example.ac.uk`}"`,
      leak`[me](mailto:${`${word()}@example.org`})`,
      leak`user=${`${word()}@corp.io`}: denied`,
      leak`call me on ${`+1 (415) 555-${digits(4)}`}.`,
      leak`${`+14155${digits(6)}`}`,
      leak`${`(415)555-${digits(4)}`}`,
      leak`${`+49 (0)30 ${digits(8)}`}`,
      leak`${`020 7946 ${digits(4)}`}`,
      leak`${`+61 4 1234 ${digits(4)}`}`,
      leak`Visa ${grouped(card('4'), ' ')}, thanks`,
      leak`{"pan":"${card('55')}"}`,
      leak`order 12 paid by ${card('34', 15)}`,
      leak`SSN:${`5${digits(2)}-12-${digits(4)}`}`,
      leak`nino ${`JG${digits(6)}A`}`,
    ],
    paths: [
      leak`Cannot find module '/Users/${word()}/work/${word()} app/index.js'`,
      leak`cwd=/home/${word()}`,
      leak`see /home/${`${word()}.${word()}`}/notes.md.`,
      leak`/var/folders/k1/${alnum(28)}/T/tmp.x`,
      leak`open C:/Users/${word()}/Desktop/a.txt failed`,
      leak`'C:\\\\\\\\Users\\\\\\\\${word()}\\\\\\\\a'`,
      leak`C:\\Users\\${`${word().toUpperCase()}~1`}\\AppData\\Local\\Temp`,
      leak`E:\\clients\\${word()}\\plan.xlsx`,
      leak`/cygdrive/c/Users/${word()}`,
      leak`file://localhost/Users/${word()}/a`,
      leak`\`/home/${word()}/.ssh/id_rsa\``,
      leak`Error:/Users/${word()}/a.py:1`,
      leak`//${word()}/share$/${word()}`,
    ],
  }
}

export function lastOrdinary({ alnum, hex, uuid }: Maker): Record<string, string[]> {
  return {
    generated: [
      `Merge ${hex(7)} into ${hex(7)}`,
      `md5=${hex(32)}`,
      `trace token count for ${uuid()}: 12`,
      `id: 01${alnum(24).toUpperCase()}`,
      `container ${hex(64)} exited`,
      `commit_token_fix_${hex(8)}`,
    ],
    written: String.raw`
      Used 15000 tokens in 3.2s
      token usage: prompt=1200 completion=300
      "max_tokens": "unlimited"
      token_limit: 128k
      tokens=12345678901
      The token expires in 3600 seconds.
      password reset email sent
      Password changed: 2026-03-01
      password_hash = bcrypt.hash(password, 12)
      if password == confirm_password:
      password: req.body.password,
      token: Token,
      api_key: Optional[str] = None
      const secret = loadSecret(name);
      token = self._refresh()
      secret: !Ref DbSecret
      Authorization header is missing
      Authorization: Bearer $GITHUB_TOKEN
      Authorization: Bearer {token}
      --token <TOKEN>  The API token
      --password string   password for the registry
      --api-key=$API_KEY
      export API_KEY="<your key>"
      API_KEY=changeme
      password: [FILTERED]
      token: (sensitive value)
      secret: not set
      secrets: 3 found, 0 leaked
      key=value pairs
      sort by key: name
      Set GITHUB_TOKEN in the environment.
      GITHUB_TOKEN is not set
      SECRET_KEY must be 32 bytes
      JWT_ALGORITHM=HS256
      auth=required pass=3 fail=0
      cookie: missing
      Basic usage: run it twice
      https://github.com/acme/app/pull/1234#issuecomment-1234567890
      https://example.org/search?q=password+reset
      https://example.org/tmp/home/Users/a
      git+ssh://git@github.com/acme/app.git#v1.2.3
      lodash@4.17.21 and python@3.12
      localhost:5432, db:6379 and 0.0.0.0:80
      v2.555.0100 on 2026.03.0100
      1700000000 1700000060 1700000120
      PID 12345 used 4096000 kB
      100-200-3000 range
      0.123456789012345678
      /v1/tokens/refresh returned 401
      ../home/page.tsx and app/Users/List.tsx
      Use the C: drive, option A:/B:
      Le jeton a expiré, réessayez à 14 h 30.
      トークンの有効期限は3600秒です。`
      .trim()
      .split(/\n */),
  }
}
