# The template for notifiers that say `template: default`. It adds every field to the message.
# No upgrade changes this file. sermo.yml(5) describes the language.
subject: '{{ .Subject }}'
body: |
  {{ .Body }}
  {{- if .SortedFields }}
  {{ range .SortedFields }}
  {{ .Name }}: {{ .Value }}
  {{- end }}
  {{- end }}
