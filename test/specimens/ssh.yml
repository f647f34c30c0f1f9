# A healthy exchange cannot be replayed, because the server signs a key that the client makes anew each time.
ssh:
  peer: tcp
  check: {type: ssh, port: '${port}'}
  # libssh2 1.10 does not free the host key of an exchange that fails after it came.
  library_leaks: true
  seeds:
    # A wrong signature
    - failed:
        - 'A line before the banner\r\nSSH-2.0-OpenSSH_9.2p1 Debian-2\r\n'
        - &algorithms '\<0000009c 0b140000 00000000 00000000 00000000 00000000 0011>curve25519-sha256\<0000000b>ssh-ed25519\<0000000a>aes128-ctr\<0000000a>aes128-ctr\<0000000d>hmac-sha2-256\<0000000d>hmac-sha2-256\<00000004>none\<00000004>none\<00000000 00000000 00000000 00000000 00000000 00000000>'
        - '\<000000c4 101f0000 00330000 000b>ssh-ed25519\<00000020>KKKKKKKKKKKKKKKKKKKKKKKKKKKKKKKK\<00000020>PPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPP\<00000053 0000000b>ssh-ed25519\<00000040>SSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSS\<00000000 00000000 00000000 00000000>'
    # A host key that is cut short
    - failed:
        - 'SSH-2.0-OpenSSH_9.2p1 Debian-2\r\n'
        - *algorithms
        - '\<000000c4 121f0000 00310000 000b>ssh-ed25519\<00000020>KKKKKKKKKKKKKKKKKKKKKKKKKKKKKK\<00000020>PPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPP\<00000053 0000000b>ssh-ed25519\<00000040>SSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSSS\<00000000 00000000 00000000 00000000 0000>'
    - unavailable:
        - 'SSH-2.0-OpenSSH_9.2p1 Debian-2\r\n'
        - '\<0000009c 0d140000 00000000 00000000 00000000 00000000 000a>unheard-of\<0000000a>unheard-of\<0000000a>unheard-of\<0000000a>unheard-of\<0000000a>unheard-of\<0000000a>unheard-of\<0000000a>unheard-of\<0000000a>unheard-of\<00000000 00000000 00000000 00000000 00000000 00000000 0000>'
    - refused: ['Exceeded MaxStartups\r\n']
    - refused: ['Not allowed at this time\r\n']
    - failed: ['SSH-2.0\r\n']
