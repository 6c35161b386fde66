// Written after the rules were tuned on the first batch, and without running them.
import { grouped, keyLeak, leak, toBase64, type Leak, type Maker } from './make.ts'

export function moreLeaks(make: Maker): Record<string, Leak[]> {
  const { alnum, base64, card, digits, from, hex, jwt, key, password, upper, urlSafe, word } = make
  const pem = key('pkcs8').trim().split('\n')
  const small = (length: number) => from('abcdefghijklmnopqrstuvwxyz0123456789', length)
  return {
    'tokens in context': [
      leak`| deploy | \`ghp_${alnum(36)}\` | 2027 |`,
      leak`**re_${`${alnum(8)}_${alnum(24)}`}** is the Resend key`,
      leak`twilio AC0123456789abcdef0123456789abcdef:${hex(32)}`,
      leak`pat${`${alnum(14)}.${hex(64)}`}`,
      leak`sl.${urlSafe(130)}`,
      leak`${`M${alnum(25)}.${alnum(6)}.${alnum(38)}`}`,
      leak`sk.${jwt().split('.').slice(1).join('.')}`,
      leak`SENTRY_DSN=https://${hex(32)}@o1.ingest.sentry.io/42`,
      leak`otpauth://totp/Acme:ci?secret=${upper(16)}&issuer=Acme`,
      leak`kubeadm join 10.0.0.1:6443 --token ${`${small(6)}.${small(16)}`}`,
      leak`vault login s.${alnum(24)}`,
      leak`Unseal Key 1: ${base64(44)}`,
      leak`wallet private key 0x${hex(64)}`,
      leak`PrivateKey = ${base64(43)}=`,
      leak`{"kty":"EC","crv":"P-256","d":"${urlSafe(43)}"}`,
      leak`{'SessionToken': '${base64(350)}'}`,
    ],
    'keys in context': [
      keyLeak(`KEY="${pem.join('\\n')}"`),
      keyLeak(pem.map((line, at) => `${String(at + 1).padStart(6)}\t${line}`).join('\n')),
      keyLeak(pem.map((line, at) => `id.pem:${at + 1}:${line}`).join('\n')),
      keyLeak(pem.map((line) => JSON.stringify({ log: `${line}\n`, stream: 'stdout' })).join('\n')),
      keyLeak(pem.map((line) => `// ${line}`).join('\n')),
      keyLeak(pem.join('')),
      { text: encodeURIComponent(pem.join('\n')), secrets: pem.slice(1, -1) },
      keyLeak(`---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\nComment: "rsa"\n${base64(70)}\n${base64(70)}`),
    ],
    'credentials in context': [
      leak`> authorization: Bearer ${small(20)}\r\n> accept: */*`,
      leak`headers={'Authorization': f'Token ${hex(40)}'}`,
      leak`map[Authorization:[Bearer ${alnum(20)}] Accept:[*/*]]`,
      leak`HTTP_AUTHORIZATION=Bearer%20${alnum(24)}`,
      leak`Authorization: ApiKey ${toBase64(`${alnum(12)}:${alnum(12)}`)}`,
      leak`X-Hub-Signature-256: sha256=${hex(64)}`,
      leak`X-CSRFToken: ${alnum(32)}`,
      leak`document.cookie = "remember_me=${hex(20)}; path=/"`,
      leak`curl --cookie "PHPSESSID=${small(26)}" localhost`,
      leak`requests.get(url, auth=("alice", "${password()}"))`,
      leak`new NetworkCredential("svc", "${password()}")`,
      leak`ConvertTo-SecureString "${password()}" -AsPlainText -Force`,
      leak`net user deploy ${password()} /add`,
      leak`smtp://alerts%40corp.example:${password()}@smtp.example.org:587`,
      leak`ftp://anna:${digits(6)}@files.example.org/`,
      leak`https_proxy=bob:${password()}@proxy.corp:3128`,
      leak`host=db user=app password='${`${word()} ${word()}`}' sslmode=require`,
      leak`db.internal:5432:app:app:${password()}`,
      leak`Endpoint=sb://a.servicebus.windows.net/;SharedAccessKeyName=Root;SharedAccessKey=${base64(43)}=`,
      leak`grant_type=password&username=a&password=${word()}&scope=all`,
      leak`docker run -e MYSQL_ROOT_PASSWORD=${word()} mysql:8`,
      leak`kubectl create secret generic db --from-literal=password='${password()}'`,
      leak`helm install app --set auth.rootPassword=${word()},replicas=2`,
      leak`terraform apply -var="db_password=${password()}"`,
      leak`az login --service-principal -u app -p ${alnum(30)} --tenant t`,
      leak`msiexec /i a.msi /password:${password()}`,
      leak`wget --http-password=${word()} localhost`,
      leak`npm config set //r.example.org/:_auth ${toBase64(`ci:${alnum(12)}`)}`,
      leak`set -x API_KEY ${small(12)}`,
      leak`define('DB_PASSWORD', '${word()}');`,
      leak`os.environ.setdefault("SECRET_KEY", "django-insecure-${`${small(10)}$(${small(10)}#&${small(20)}`}")`,
      leak`secret := []byte("${alnum(20)}")`,
      leak`const pw = process.env.PW || '${password()}'`,
      leak`PASSWORD=\${PASSWORD:-${password()}}`,
      leak`User(name=alice, password=${password()}, admin=false)`,
      leak`"api_keys": ["${hex(32)}", "${hex(32)}"]`,
      leak`spring.datasource.password: ${word()} # prod`,
      leak`credentials: admin / ${password()}`,
      leak`logged in as admin with password "${word()}"`,
      leak`Your one-time code is ${digits(6)}`,
      leak`Temporary password for bob: ${password()}`,
      leak`password=${digits(8)}`,
      leak`HMAC_KEY: ${hex(64)}`,
      leak`encryptionKey: '${base64(43)}='`,
      leak`token:\t${small(24)}`,
      leak`db_password = "${`${word()}ñß${digits(2)}`}"`,
    ],
    'personal data in context': [
      leak`Co-authored-by: B <${`${digits(7)}+${word()}@users.noreply.github.com`}>`,
      leak`to: ${`${word().toUpperCase()}@CORP.EXAMPLE`},${`${word()}_x@a.io`}`,
      leak`7,Ann,${`${word()}@mail.example`},${`415-555-${digits(4)}`},${card('4')}`,
      leak`${`+91 98765 ${digits(5)}`}`,
      leak`${`+33 (0)1 42 68 ${digits(2)} ${digits(2)}`}`,
      leak`${`+81-3-1234-${digits(4)}`}`,
      leak`${`+55 (11) 91234-${digits(4)}`}`,
      leak`Tel.: ${`030/1234${digits(4)}`}`,
      leak`${`1-800-555-${digits(4)}`}`,
      leak`手机号：${`138${digits(8)}`}`,
      leak`card_number=${card('2221')}`,
      leak`${grouped(card('4'), '.')}`,
      leak`SSN ${`1${digits(2)} 45 ${digits(4)}`}`,
      leak`social security number is ${`4${digits(8)}`}`,
      leak`DNI ${'12345678Z'}`,
      leak`IBAN ${'DE89370400440532013000'}`,
    ],
    'paths in context': [
      leak`File "/home/${word()}/.venv/lib/x.py", line 3`,
      leak`[/Users/${word()}/app] done`,
      leak`--prefix=/Users/${word()}`,
      leak`-v /home/${word()}/data:/data`,
      leak`vscode://file/Users/${word()}/a.ts:3`,
      leak`webpack:///home/${word()}/a.js`,
      leak`at App.Run() in D:\\${word()}\\src\\App.cs:line 4`,
      leak`PS C:\\Users\\${word()}> dir`,
      leak`C:\\Documents and Settings\\${word()}\\x`,
      leak`C:\\Users\\${word()}\\OneDrive - ${`A${word()}`}\\a.txt`,
      leak`%USERPROFILE%\\${word()}\\a.txt`,
      leak`ann@laptop:~/${word()}$ ls`,
      leak`/run/media/${word()}/usb`,
      leak`/home/${`jos\u00e9${word()}`}/x`,
      leak`--- a/home/${word()}/notes.txt`,
      leak`smb://nas/Users/${word()}/x`,
    ],
  }
}

export function moreOrdinary({ alnum, base64, hex, uuid }: Maker): Record<string, string[]> {
  return {
    generated: [
      `ETag: W/"${alnum(27)}"`,
      `"nextPageToken": "${alnum(40)}"`,
      `x-amz-request-id: ${alnum(16).toUpperCase()}`,
      `{"key": "${uuid()}", "value": 3}`,
      `Cache restored from key: Linux-node-${hex(64)}`,
      `gpg: using RSA key ${hex(40).toUpperCase()}`,
      `STRIPE_PUBLISHABLE_KEY=pk_test_${alnum(24)}`,
      `dist/assets/index-${alnum(8)}.js 143.21 kB`,
      `ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQ${base64(342)}`,
      `https://www.youtube.com/watch?v=${alnum(11)}&list=PL${alnum(32)}`,
      `/nix/store/${hex(32)}-openssl-3.0.13/lib`,
      `pod/auth-service-${hex(10)}-x2x9z Running`,
      `secret_id=${uuid()} key_id=${hex(16)}`,
      `Fix token refresh in ${hex(7)}`,
    ],
    written: String.raw`
      Tokens used: 12,345 (limit 200k)
      "total_tokens": 1234567890
      token budget: 8000
      tokenizer: cl100k_base
      eos_token: "</s>"
      password_min_length = 12
      PASSWORD_RESET_TIMEOUT=3600
      TOKEN_URL=https://auth.example.org/oauth/token
      AUTH_PROVIDER=auth0
      auth: oauth2
      USE_AUTH=true
      secrets: inherit
      passwordPolicy: strict
      PasswordAuthentication no
      primary_key=True, sort_key="created_at"
      <li key={item.id}>
      key: 'ArrowDown'
      KeyError: 'user_id'
      const { password, token } = req.body
      token = tokens[i + 1]
      let secret = generate_secret(32)?;
      password = getpass.getpass()
      apiKey: config.apiKey,
      Token::Ident(name) => name,
      headers['Authorization'] = 'Bearer ' + token
      UPDATE users SET password = $1 WHERE id = $2
      password VARCHAR(255) NOT NULL
      @param token - the access token
      :param password: the user's password
      Enter passphrase for key 'id_ed25519':
      Password: (leave empty to keep)
      error: unexpected token '}' at 12:4
      Unexpected token: punc (,)
      feat(auth): add OAuth2 login
      auth: fix CVE-2026-1234
      Forgot your password? Reset it.
      Passwords are hashed with argon2id.
      The password must contain 8-64 characters.
      Set-Cookie: theme=dark; Path=/; Max-Age=31536000
      WWW-Authenticate: Bearer realm="api", error="invalid_token"
      git clone git@gitlab.example.org:group/sub/app.git
      pip install git+https://github.com/acme/lib.git@v1.2.0
      go get golang.org/x/tools@v0.20.0
      result = a @ b.T
      @media (min-width: 600px)
      cp -p a b && tar -xzpf c.tgz
      psql -h db -p 5432 -U app
      2026-03-01 10:15:30,123 pid 4194303
      took 1234567890 ns, offset 0x7ffee3b4c8d0
      192.168.100.200:44321 -> 10.100.200.250:443
      Mem: 15925 8123 1024 512
      $1,299.00 or 1.299,00 €
      +1200 -340 lines
      tweet 1234567890123456789
      arXiv:2403.12345v2, doi:10.1145/3597503.3639187
      00:1A:2B:3C:4D:5E
      /api/v2/users/42/home
      /usr/local/lib/python3.12/site-packages/x.py
      /opt/homebrew/bin/node
      about ~5/day, or 50% w/o cache
      La contraseña no es válida.
      비밀번호는 필수입니다.`
      .trim()
      .split(/\n */),
  }
}
