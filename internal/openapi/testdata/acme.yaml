# An API with each pattern that the draft knows.
openapi: 3.1.0
info: {title: "Acme `API`", version: "1"}
servers: [{url: "https://unused.invalid/api"}]
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: "https://unused.invalid/token", scopes: {}}}}
  schemas:
    User:
      properties: {id: {type: integer}, login: {type: string}}
    ProjectInput:
      required: [name]
      properties:
        name: {type: string, pattern: "^[a-z]+$", maxLength: 20, description: The project's name.}
        color: {type: string}
        timeToLive: {type: string}
        kind: {type: string, enum: [app, library]}
        topics: {type: array, items: {type: string}}
        events: {type: array, items: {type: string}}
        maintainers: {type: array, items: {type: string}}
        public: {type: boolean}
        mirror: {type: string}
        count: {type: integer, minimum: 1, maximum: 9}
        settings: {type: object}
        labels: {additionalProperties: {type: string}}
        password: {type: string, writeOnly: true}
    Project:
      description: A project.
      properties:
        id: {type: integer}
        owner: {$ref: "#/components/schemas/User"}
        revision: {type: integer}
        name: {type: string}
        color: {type: string}
        timeToLive: {type: string}
        kind: {type: string}
        topics: {type: array, items: {type: string}}
        events: {type: array, items: {type: string}}
        maintainers: {type: array, items: {$ref: "#/components/schemas/User"}}
        public: {type: boolean}
        mirror: {type: string}
        count: {type: integer}
        settings: {type: object}
        labels: {additionalProperties: {type: string}}
    Rule:
      properties:
        match: {type: string}
        rules: {type: array, items: {$ref: "#/components/schemas/Rule"}}
    Target:
      discriminator: {propertyName: type}
      oneOf:
        - {required: [type], properties: {type: {const: web}, url: {type: string}}}
        - {required: [type], properties: {type: {const: mail}, to: {type: string}}}
    Hook:
      required: [target]
      properties:
        id: {type: string, readOnly: true}
        target: {$ref: "#/components/schemas/Target"}
        rule: {$ref: "#/components/schemas/Rule"}
    Server:
      required: [size]
      properties:
        id: {type: integer, readOnly: true}
        size: {type: integer}
    Action:
      properties: {id: {type: integer}, status: {enum: [running, success, error]}}
    Monitor:
      required: [id, type]
      properties:
        id: {type: string}
        type: {enum: [monitors]}
        attributes: {properties: {query: {type: string}, type: {type: string}}}
    Odd:
      description: "*/ ` \" ${file(\"x\")} %{ if } <script>alert(1)</script> ![i](https://unused.invalid/i.png) [j](javascript:alert(1))\u001b[31m"
      required: ['a"b`c']
      properties:
        id: {type: string, readOnly: true}
        'a"b`c': {type: string, enum: ["${x}\"\n`"]}
        "x,y.z=-": {type: string, pattern: "`(?=ahead)"}
        "line\nbreak": {type: string, pattern: "^`$"}
        userName: {type: string}
        user_name: {type: integer}
        "名前": {type: string}
        "+1": {type: integer, minimum: 0.5, maximum: 9223372036854775807}
        describe: {type: string, minLength: 5, maxLength: 2}
        "-": {type: [string, integer, "null"]}
        broken: {$ref: "#/components/schemas/Absent"}
paths:
  /teams/{team}/projects:
    post:
      requestBody:
        content:
          application/json:
            schema: {allOf: [{$ref: "#/components/schemas/ProjectInput"}, {properties: {template: {type: string}}}]}
      responses: &project {"200": {content: {application/json: {schema: {$ref: "#/components/schemas/Project"}}}}}
    get:
      parameters:
        - {name: page, in: query, schema: {type: integer}}
        - {name: kind, in: query, schema: {type: string}}
      responses: {"200": {content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Project"}}}}}}
  /projects/{owner}/{project}:
    get: {responses: *project}
    patch:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/ProjectInput"}}}}
    delete: {}
  /projects/{owner}/{project}/archive:
    post: {}
  /projects/{owner}/{project}/avatar:
    put: {requestBody: {content: {multipart/form-data: {}}}}
  /projects/{owner}/{project}/hooks:
    post: &writeHook
      requestBody: &hook {content: {application/json: {schema: {$ref: "#/components/schemas/Hook"}}}}
      responses: {"200": *hook}
  /projects/{owner}/{project}/hooks/{hook_id}:
    get: {responses: {"200": *hook}}
    put: *writeHook
    delete: {}
  /secrets:
    get:
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses:
        "200": {content: {application/json: {schema: {properties: {next_cursor: {type: string}, secrets: {items: {properties: {name: {type: string}}}}}}}}}
  /secrets/{secretName}:
    put:
      requestBody: {content: {application/json: {schema: {required: [value], properties: {value: {type: string}}}}}}
    delete: {}
  /servers:
    post:
      requestBody: {content: {application/json: {schema: {properties: {server: {$ref: "#/components/schemas/Server"}}}}}}
      responses:
        "201": {content: {application/json: {schema: {properties: {
          server: {$ref: "#/components/schemas/Server"}, action: {$ref: "#/components/schemas/Action"}}}}}}
  /servers/{id}:
    get: {responses: {"200": {content: {application/json: {schema: {properties: {server: {$ref: "#/components/schemas/Server"}}}}}}}}
    delete: {}
  /actions/{id}:
    get: {responses: {"200": {content: {application/json: {schema: {$ref: "#/components/schemas/Action"}}}}}}
  /monitors:
    post:
      requestBody:
        content:
          application/vnd.api+json:
            schema: {properties: {data: {properties: {
              type: {enum: [monitors]}, attributes: {$ref: "#/components/schemas/Monitor/properties/attributes"}}}}}
      responses:
        "201": &monitor {content: {application/vnd.api+json: {schema: {properties: {data: {$ref: "#/components/schemas/Monitor"}}}}}}
  /monitors/{monitor_id}:
    get: {responses: {"200": *monitor}}
    patch: {requestBody: *monitor}
    delete: {}
  /roles/{name}:
    get: {responses: {"200": {description: Not described.}}}
    post:
      requestBody: {content: {application/json: {schema: {properties: {policy: {type: string}}}}}}
    delete: {}
  /settings:
    get: {responses: {"200": &settings {content: {application/json: {schema: {properties: {theme: {type: string}}}}}}}}
    put: {requestBody: *settings}
  /odd"$`s:
    post:
      requestBody: &odd {content: {application/json: {schema: {$ref: "#/components/schemas/Odd"}}}}
      responses: {"200": *odd}
  /odd"$`s/{id}:
    get: {responses: {"200": *odd}}
    delete: {}
  /lost:
    post: {requestBody: {$ref: "https://unused.invalid/body.json"}}
  /lost/{id}:
    get: {}
    delete: {}
