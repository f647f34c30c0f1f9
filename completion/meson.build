foreach shell, installed_name : {'bash': 'sermoctl', 'zsh': '_sermoctl', 'fish': 'sermoctl.fish'}
  install_data(
    f'sermoctl.@shell@',
    rename: installed_name,
    install_dir: host_dirs[f'@shell@-completion-dir'],
    install_tag: 'completion',
  )
endforeach
