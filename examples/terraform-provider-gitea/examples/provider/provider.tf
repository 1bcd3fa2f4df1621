terraform {
  required_providers {
    gitea = {
      source = "example.com/plumb/gitea"
    }
  }
}

# Credentials can come from the environment, as in GITEA_HEADER="Authorization: Bearer TOKEN".
provider "gitea" {
  endpoint = "https://api.example.com"
}
