// An OAuth provider for either SDK, with no user: mcprace approves every login at once.

/** @typedef {{access_token: string, token_type: string}} Tokens */

export class Login {
  redirectUrl = "http://127.0.0.1/callback";
  clientMetadata = { redirect_uris: [this.redirectUrl], grant_types: ["authorization_code", "refresh_token"] };
  /** @type {{client?: {client_id: string}, tokens?: Tokens, verifier?: string, code?: string}} */
  #saved = {};

  clientInformation = () => this.#saved.client;
  /** @param {{client_id: string}} client */
  saveClientInformation = (client) => void (this.#saved.client = client);
  tokens = () => this.#saved.tokens;
  /** @param {Tokens} tokens */
  saveTokens = (tokens) => void (this.#saved.tokens = tokens);
  codeVerifier = () => this.#saved.verifier ?? "";
  /** @param {string} verifier */
  saveCodeVerifier = (verifier) => void (this.#saved.verifier = verifier);

  /** @param {URL} page */
  async redirectToAuthorization(page) {
    const { headers } = await fetch(page, { redirect: "manual" });
    this.#saved.code = new URL(headers.get("location") ?? "").searchParams.get("code") ?? undefined;
  }

  /** @param {(provider: Login, code?: string) => Promise<unknown>} auth */
  async perform(auth) {
    await auth(this);
    await auth(this, this.#saved.code);
    return this;
  }
}
