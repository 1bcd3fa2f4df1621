openapi: 3.0.3
info: { title: Quirky, version: "1" }
servers: [{ url: "https://quirky.invalid/v1" }]
paths:
  /projects:
    get:
      responses:
        "200":
          description: OK
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Project" } } } }
    post:
      requestBody: &project
        content: { application/json: { schema: { $ref: "#/components/schemas/ProjectInput" } } }
      responses: &projectAnswer
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Project" } } } }
  /projects/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    get: { responses: *projectAnswer }
    patch: { requestBody: *project, responses: *projectAnswer }
    delete: &delete { responses: { "204": { description: Deleted } } }
  /projects/{project_id}/rules/{name}:
    parameters:
      - { name: project_id, in: path, required: true, schema: { type: integer } }
      - { name: name, in: path, required: true, schema: { type: string } }
    get: &untyped { responses: { "200": { description: OK } } }
    put:
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                action: { type: string }
                comment: { type: string }
                limited: { type: boolean }
                limit: { type: integer }
      responses: { "204": { description: Stored } }
    delete: *delete
  /settings:
    get: &themed
      responses:
        "200":
          description: OK
          content: { application/json: { schema: &theme { type: object, properties: { theme: { type: string } } } } }
    put:
      requestBody: { content: { application/json: { schema: *theme } } }
      responses: { "204": { description: Stored } }
    delete: *delete
  /accounts:
    post:
      requestBody:
        content: { application/json: { schema: { type: object, required: [name], properties: { name: { type: string } } } } }
      responses: &account
        "200":
          description: OK
          content: { application/json: { schema: { type: object, properties: { id: { type: integer }, name: { type: string } } } } }
  /accounts/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    get: { responses: *account }
    delete: *delete
  /people/aliases:
    post:
      requestBody: &named
        content: { application/json: { schema: { type: object, required: [name], properties: { name: { type: string } } } } }
      responses: *account
  /people/aliases/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    get: { responses: *account }
    delete: *delete
  /people/names/{name}:
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    get: *untyped
    put: { requestBody: *named, responses: { "204": { description: Stored } } }
    delete: *delete
components:
  schemas:
    ProjectInput:
      type: object
      required: [name]
      properties: &shared
        name: { type: string }
        tier: { type: string }
        color: { type: string }
        ttl: { type: string }
        tags: { type: array, items: { type: string } }
        events: { type: array, items: { type: string } }
        watchers: { type: array, items: { type: string } }
        kind: { type: string, enum: [web, batch] }
        mode: { type: string, enum: [fast, safe, slow] }
        deadline: { type: string, format: date-time }
        quota: { type: integer }
        note: { type: string }
        nickname: { type: string }
        password: { type: string }
        value: { type: string }
    Project:
      type: object
      properties:
        <<: *shared
        id: { type: integer }
        size: { type: integer }
        client_secret: { type: string }
