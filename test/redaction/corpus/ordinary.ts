import type { Maker } from './make.ts'

const lines = (text: string): string[] => text.trim().split(/\n */)

export function ordinary({ alnum, base64, hex, uuid }: Maker): Record<string, string[]> {
  return {
    'hashes and ids': [
      `commit ${hex(40)}`,
      `image@sha256:${hex(64)}`,
      `"integrity": "sha512-${base64(86)}=="`,
      `golang.org/x/text v0.14.0 h1:${base64(43)}=`,
      `ED25519 key fingerprint is SHA256:${base64(43)}.`,
      `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${base64(43)}`,
      `key: sk-ssh-ed25519@openssh.com AAAAGnNrLXNzaC1lZDI1NTE5QG9wZW5zc2guY29t${base64(60)}`,
      `-----BEGIN PUBLIC KEY-----\nMFkwEwYH${base64(56)}\n${base64(58)}==\n-----END PUBLIC KEY-----`,
      `request_id=${uuid()} session_id=${uuid()}`,
      `session ${uuid()} ended`,
      `cache key: ${hex(40)}`,
      `Idempotency-Key: ${uuid()}`,
      `traceparent: 00-${hex(32)}-${hex(16)}-01`,
      `tool_use_id toolu_01${alnum(22)}`,
      `skill_proposal_${hex(64)} needs replay_${hex(12)}`,
      `signature: signature_${hex(64)}`,
      `craik skills propose docs --not-a-secret ${hex(12)}`,
      `craik approve skill_proposal_docs --accept-risk risk_${hex(12)} --key FILE`,
      `https://docs.google.com/document/d/${alnum(44)}/edit`,
      `data:image/png;base64,iVBORw0KGgo${base64(300)}`,
    ],
    numbers: lines(`
      2026-03-01T10:15:30.123Z took 1234 ms
      at 1767225600000 (1767225600123456 µs)
      Listening on 127.0.0.1:8080 and [::1]:5432
      upgrade 10.2.1 to 11.0.0-rc.1+build.20260101
      Windows 10.0.19045.3803, Chrome/120.0.6099.109
      input_tokens: 123456, output_tokens: 7890
      max_tokens=4096 token_count=1048576
      tokens: 200000
      1 234 567 rows, 4,294,967,296 bytes
      sizes 256 512 1024
      Date: Tue, 3 Mar 2026 10:15:30 +0100
      @@ -120,14 +120,18 @@
      lat +37.77492950, lon -122.41941550
      run 9876543210 of job 12345678901
      ISBN 978-0-306-40615-7
      CVE-2024-123456 and RFC 8785
      pass: 120, fail: 0
      call 3 of 12 returned 404`),
    'URLs, remotes and paths': lines(String.raw`
      https://example.org/home/alice/posts?page=2&sort=key
      git@github.com:acme/app.git
      ssh://git@git.example.org:2222/acme/app.git
      deploy@build.example.org:/srv/app
      http://localhost:3000/@alice/profile
      https://registry.example.org:8443/@scope/pkg
      postgres://localhost:5432/app
      npm i @types/node@20.11.5 react@latest
      uses: actions/checkout@v4.1.1
      logo@2x.png and getty@tty1.service
      #!/usr/bin/env node
      /etc/hosts, /var/log/syslog and /dev/null
      C:\Windows\System32\cmd.exe
      C:\Program Files\Git\bin
      src/home/index.ts:10:5 and ./tmp/out
      GET /home/feed 200
      ~/.claude/skills shadows .claude/skills
      import Button from '~/components/Button'
      /home/<user>/project or /Users/$USER/project
      match /\\d+\\w*/ then print "a:\n"`),
    placeholders: [
      'Authorization: Bearer ${TOKEN}',
      'token: ${{ secrets.GITHUB_TOKEN }}',
      'postgres://user:${DB_PASSWORD}@db/app',
      ...lines(`
        Authorization: Bearer <token>
        Authorization: Bearer YOUR_API_KEY
        API_KEY=your-api-key-here
        OPENAI_API_KEY=sk-...
        ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        SLACK_TOKEN=xoxb-your-bot-token
        password: ********
        password: "{{ vault_db_password }}"
        PASSWORD=$(cat /run/secrets/db)
        set TOKEN=%DEPLOY_TOKEN%
        https://user:password@example.org
        curl -u "$USER:$PASS" https://example.org
        usage: deploy --password PASSWORD [--token TOKEN]
        API_KEY=
        "password": ""
        "secret": null
        token=[redacted:token]`),
      '-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----',
    ],
    'code that names a secret': lines(`
      const token = process.env.GITHUB_TOKEN
      const password = await prompt('Password: ')
      api_key = os.environ["API_KEY"]
      client = Client(api_key=api_key, token=access_token)
      login({ user, password: hashedPassword })
      password: string;
      password: z.string().min(8),
      def login(password: str, token: Optional[str] = None):
      if (token === undefined) throw new Error('missing token')
      self.secret = secret
      fetch(url, { credentials: 'include' })
      "password": "Password must have 8 characters"
      <input type="password" name="password">
      secretName: db-credentials
      id-token: write
      password_file: /run/secrets/db
      "jsonwebtoken": "^9.0.2"
      token_type: bearer
      mkdir -p build && ssh -p 2222 host
      mysql -u root -p app
      docker run -u 1000:1000 -p 8080:80 app
      --- PASS: TestLogin2FA (0.01s)
      PASS test/auth2.test.ts
      src/auth/token.ts:42:7 error TS2304
      task-runner-configuration and sk-learn-compatible-estimator
      AbstractSingletonProxyFactoryBean2ConfigurationTest`),
    prose: lines(`
      The password is stored in the keychain.
      Invalid token: expired
      password: must be at least 8 characters
      Pass the --password flag, or the --token option.
      Use Bearer authentication, not Basic authentication.
      The secret is to keep functions small.
      Key takeaway: rotate the API key every 90 days.
      Authorization: required for every route
      password authentication failed for user "app"
      The file starts with -----BEGIN RSA PRIVATE KEY----- and is ignored.
      Each skill is identified by its folder.
      Das Passwort muss mindestens zwölf Zeichen haben.
      Le mot de passe est obligatoire.
      密码必须至少包含8个字符。
      パスワードは安全に保管してください。
      Пароль должен быть длинным.
      كلمة المرور مطلوبة 👩‍💻`),
    'colour codes': ['\x1B[32m✓\x1B[0m 12 passing \x1B[90m(40ms)\x1B[0m'],
  }
}
