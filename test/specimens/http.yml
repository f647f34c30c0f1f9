http:
  peer: tcp
  check: {type: http, url: 'http://127.0.0.1:${port}/', expect_body: {op: contains, value: fine}}
  seeds:
    - ok: ['HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n', 'fine']
    - ok:
        - 'HTTP/1.1 302 Found\r\nLocation: /new\r\nConnection: close\r\nContent-Length: 0\r\n\r\n'
        - 'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nfine\r\n0\r\n\r\n'
    - failed: ['HTTP/1.0 500 Oops\r\n\r\n']
    # The second answer continues a header, and only the first had one.
    - failed:
        - 'HTTP/1.1 302 Found\r\nLocation: /new\r\nContent-Length: 0\r\n\r\n'
        - 'HTTP/1.1 200 OK\r\n folded: yes\r\nContent-Length: 0\r\n\r\n'

http-status:
  peer: tcp
  check: {type: http, url: 'http://127.0.0.1:${port}/'}
  seeds:
    - ok: ['HTTP/1.1 200 OK\r\n', 'Content-Length: 0\r\n\r\n']
    - ok: ['HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.0 200\nA: b\n c\n\n']
    - ok: ['HTTP/1.1 302 Found\r\nLocation: /new\r\n\r\n', 'HTTP/1.1 200 OK\r\n\r\n']
    - failed: ['HTTP/1.1 503 Busy\r\n\r\n']
    - failed: ['HTTP/1.1 2000 OK\r\n\r\n']
    - failed: ['HTTP/1.1 200 OK\r\nno colon\r\n\r\n']

http-json-over-tls:
  peer: tls
  check: {type: http, url: 'https://127.0.0.1:${port}/', cert_verify: false, expect_json: {db.load: 0.5}}
  seeds:
    - ok: ['HTTP/1.1 200 OK\r\nContent-Length: 19\r\n\r\n', '{"db":{"load":0.5}}']
    - failed: ['HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{"db":[]}']

websocket:
  peer: tcp
  check: {type: websocket, url: 'ws://127.0.0.1:${port}/'}
  seeds:
    - ok:
        - 'HTTP/1.1 101 Switching Protocols\r\nSec-WebSocket-Protocol: chat\r\n'
        - 'Sec-WebSocket-Accept: pT25h6EVFbWDyyinkmTBvzUVxQo=\r\n\r\n'
    - failed: ['HTTP/1.1 426 Upgrade Required\r\n\r\n']
