name: php-fpm%v%s%i
display_name: PHP-FPM ${version} ${instance}
description: FastCGI server for PHP
category: web
traits: [daemon]
service:
  systemd:
    - php${version}${sep}${instance}-fpm
    - php-fpm@${version}${sep}${instance}
    - php-fpm@php${version}${sep}${instance}
    - php-fpm-php${version}${sep}${instance}
    - php-fpm${version}${sep}${instance}
  openrc:
    - php-fpm-php${version}${sep}${instance}
    - php${version}${sep}${instance}-fpm
    - php-fpm${version}${sep}${instance}
    - php${version}${sep}${instance}
    - php-fpm
apps: ["php-fpm${version}"]
# Where PHP has no version in its names, as on Fedora and Arch, this is plain `php-fpm`.
versions: {current_from: ["${bindir}/php-fpm"], unversioned: {service: php-fpm}}
config_files: ["${config}", "${pool_config}"]

variables:
  user: www-data
  config:
    - /etc/php/${version}${sep}${instance}/fpm/php-fpm.conf
    - /etc/php/fpm-php${version}${sep}${instance}/php-fpm.conf
    - /etc/php${version}${sep}${instance}/php-fpm.conf
    - /etc/php-fpm.conf
  pool_config:
    - /etc/php/${version}${sep}${instance}/fpm/pool.d/www.conf
    - /etc/php/fpm-php${version}${sep}${instance}/fpm.d/www.conf
    - /etc/php${version}${sep}${instance}/php-fpm.d/www.conf
    - /etc/php-fpm.d/www.conf
  socket: {from_file: "${pool_config}", pattern: '(?m)^listen *= *(/[\w./-]+)\s', default: /run/php/php-fpm.sock}
  host: {from_file: "${pool_config}", pattern: '(?m)^listen *= *([1-9][\d.]+):', default: 127.0.0.1}
  port: {from_file: "${pool_config}", pattern: '(?m)^listen *= *(?:\S+:)?(\d+)\s', default: 9000}
  status_path: /status
  # This keeps the test away from the server's own pidfile.
  config_test_pidfile: /run/php-fpm${version}${sep}${instance}-test.pid

preflight:
  config:
    type: command
    command: ["${binary}", --test, --fpm-config, "${config}", --pid, "${config_test_pidfile}"]
    timeout: 30s

x-pool: &pool
  key: listen
  file:
    os:
      debian: &debian /etc/php/${version}${sep}${instance}/fpm/pool.d/www.conf
      ubuntu: *debian
      fedora: /etc/php-fpm.d/www.conf
      gentoo: /etc/php/fpm-php${version}${sep}${instance}/fpm.d/www.conf
      default: /etc/php${version}${sep}${instance}/php-fpm.d/www.conf

# The probes follow the pool `www`. Without `ping.path` it answers "not found", which shows that it is alive.
watches:
  restart-if-stopped:
    check: {type: service, expect: active}
    for: {cycles: 3}
    then: {action: restart}
  restart-if-socket-failed:
    enable_if: {<<: *pool, matches: '^/[\w./-]+$'}
    check: {type: fpm, socket: "${socket}", status_path: "${status_path}", require_pong: false}
    for: {cycles: 3}
    then: {action: restart}
  fpm:
    enable_if: &on-tcp {<<: *pool, matches: '^([^/]+:)?\d+$'}
    check: {type: fpm, host: "${host}", port: "${port}", status_path: "${status_path}", require_pong: false}
    for: {cycles: 3}
    then: {action: restart}
  tcp:
    enable_if: *on-tcp
    check: {type: tcp, host: "${host}", port: "${port}", verify: true}
