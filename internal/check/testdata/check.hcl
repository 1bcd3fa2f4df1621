provider "forge" {
  host = "forge.staging.internal"
}

# A value for var.team in any example.
variable "team" {
  default = "platform"
}

# An example, in place of the repository's for this type.
resource "forge_user" "mine" {
  name = "tester"
}

type "forge_repository" {
  values  = { owner = forge_user.mine.name } # for every block of the type
  pin     = ["owner", "mirror_url"]          # not varied; nested ones as rule.port
  exclude = ["size"]                         # never set
}

type "forge_command" {
  skip = true
}

# What the repository's examples may name.
allow {
  hosts = ["git.staging.internal"]
  paths = ["/srv/fixtures"]
}
