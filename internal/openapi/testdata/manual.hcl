# docs:begin start
provider "acme" {
  address  = "example.com/you/acme"
  document = "openapi/acme.yaml"
}

resource "acme_project" {
  create "POST /teams/{owner}/projects" {}
  read "GET /projects/{owner}/{name}" {}
  update "PATCH /projects/{owner}/{name}" {}
  delete "DELETE /projects/{owner}/{name}" {}

  omit = ["labels"]
  attribute "kind" { replace = true }
  attribute "ttl" {
    from    = "time_to_live"
    default = "1h"
  }
}

data "acme_projects" {
  list "GET /teams/{team}/projects" {
    paging { page = "page" }
  }
}
# docs:end

# docs:begin envelopes
resource "acme_server" {
  create "POST /servers" {
    wrap = "server"
    wait {
      route  = "GET /actions/{action.id}"
      status = "status"
      done   = ["success"]
      failed = ["error"]
    }
  }
  read "GET /servers/{id}" { unwrap = "server" }
  delete "DELETE /servers/{id}" {}
}
# docs:end
