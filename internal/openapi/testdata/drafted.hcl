# Which operations of the API form which resource. This file is yours: it was drafted once, and is
# never rewritten. Rename, edit or delete blocks, and then run: go tool plumb generate
# What you say here wins over plumb.learned.json and over the document. RESOURCES.md lists what is left out.

provider "acme" {
  address  = "example.com/you/acme"
  document = "openapi/acme.yaml"
}

resource "acme_monitor" {
  flatten = ["attributes"]
  create "POST /monitors" {
    wrap = "data"
    fixed = {
      "data.type" = "monitors"
    }
  }
  read "GET /monitors/{id}" { unwrap = "data" }
  update "PATCH /monitors/{id}" {
    wrap = "data"
    fixed = {
      "data.type" = "monitors"
    }
  }
  delete "DELETE /monitors/{id}" {}
}

resource "acme_odd_s" {
  create "POST /odd\"$`s" {}
  read "GET /odd\"$`s/{id}" {}
  delete "DELETE /odd\"$`s/{id}" {}
}

resource "acme_project" {
  create "POST /teams/{owner}/projects" {}
  read "GET /projects/{owner}/{name}" {}
  update "PATCH /projects/{owner}/{name}" {}
  delete "DELETE /projects/{owner}/{name}" {}
}

resource "acme_project_hook" {
  create "POST /projects/{owner}/{project}/hooks" {}
  read "GET /projects/{owner}/{project}/hooks/{id}" {}
  update "PUT /projects/{owner}/{project}/hooks/{id}" {}
  delete "DELETE /projects/{owner}/{project}/hooks/{id}" {}
}

resource "acme_role" {
  create "POST /roles/{name}" {}
  read "GET /roles/{name}" {}
  update "POST /roles/{name}" {}
  delete "DELETE /roles/{name}" {}
}

resource "acme_secret" {
  create "PUT /secrets/{name}" {}
  read "GET /secrets" {
    match = ["name"]
    paging {
      cursor = "cursor"
      next   = "next_cursor"
    }
  }
  update "PUT /secrets/{name}" {}
  delete "DELETE /secrets/{name}" {}
}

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

resource "acme_settings" {
  singleton = true
  create "PUT /settings" {}
  read "GET /settings" {}
  update "PUT /settings" {}
}

data "acme_action" {
  read "GET /actions/{id}" {}
}

data "acme_projects" {
  list "GET /teams/{team}/projects" {
    paging { page = "page" }
  }
}

data "acme_secrets" {
  list "GET /secrets" {
    paging {
      cursor = "cursor"
      next   = "next_cursor"
    }
  }
}
