- id: crosswire-health
  name: Crosswire
  description: Refuses a commit while the plans have a critical finding.
  entry: crosswire health
  args: [--fail-on, critical, --severity, critical]
  language: python
  pass_filenames: false
  always_run: true
