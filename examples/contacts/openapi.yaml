openapi: 3.1.0
info: { title: Contacts, version: "1" }
servers: [{ url: "https://contacts.example/v1" }]
paths:
  /contacts:
    get:
      parameters: [{ name: name, in: query, schema: { type: string } }]
      responses:
        "200":
          description: The contacts that match.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Contact" } }
                  total: { type: integer }
    post:
      requestBody: { $ref: "#/components/requestBodies/Contact" }
      responses:
        "201": { $ref: "#/components/responses/Contact" }
  /contacts/{contactId}:
    parameters: [{ name: contactId, in: path, required: true, schema: { type: integer } }]
    get:
      responses:
        "200": { $ref: "#/components/responses/Contact" }
        "404": { description: There is none. }
    put:
      parameters: [{ name: If-Match, in: header, schema: { type: string } }]
      requestBody: { $ref: "#/components/requestBodies/Contact" }
      responses:
        "200": { $ref: "#/components/responses/Contact" }
        "404": { description: There is none. }
        "412": { description: It has changed. }
  /contacts/{contactId}/verification:
    parameters: [{ name: contactId, in: path, required: true, schema: { type: integer } }]
    post:
      responses:
        "202": { description: It has begun., content: { application/json: { example: { status: started } } } }
components:
  schemas:
    Contact:
      type: object
      required: [name]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string }
        tags: { type: array, items: { type: string } }
  requestBodies:
    Contact:
      content: { application/json: { schema: { $ref: "#/components/schemas/Contact" } } }
  responses:
    Contact:
      description: One contact.
      headers: { ETag: { schema: { type: string } } }
      content: { application/json: { schema: { $ref: "#/components/schemas/Contact" } } }
