import { createCipheriv, createDecipheriv, createSecretKey, hkdfSync, type KeyObject, randomBytes } from "node:crypto";
import { HooklineError } from "../value/error";
import type { Store } from "./store";

const IV_BYTES = 12;
const TAG_BYTES = 16;
/** The setting that says which key a store was written with. */
export const FINGERPRINT = "key_fingerprint";

/** Encrypts what must be stored but not be readable, with AES-256-GCM. */
export class Vault {
  private readonly derived: Record<string, string> = {};
  private readonly sealingKey: KeyObject;

  constructor(private readonly key: Buffer) {
    this.sealingKey = createSecretKey(Buffer.from(this.derive("sealing"), "hex"));
  }

  /** A separate key for each purpose, as hex. None of them reveals another. */
  derive(purpose: string): string {
    this.derived[purpose] ??= Buffer.from(hkdfSync("sha256", this.key, "hookline", purpose, 32)).toString("hex");
    return this.derived[purpose];
  }

  get fingerprint(): string {
    return this.derive("fingerprint");
  }

  seal(text: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.sealingKey, iv);
    return Buffer.concat([iv, cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()]).toString("base64");
  }

  open(sealed: string): string {
    const bytes = Buffer.from(sealed, "base64");
    const decipher = createDecipheriv("aes-256-gcm", this.sealingKey, bytes.subarray(0, IV_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  }
}

/** Throws if `store` was written with another key. `key` is 64 hex digits, and `place` says where the store is. */
export async function openVault(store: Store, key: string, place: string, fix: string): Promise<Vault> {
  const vault = new Vault(Buffer.from(key, "hex"));
  const { fingerprint } = vault;
  if ((await store.accounts.ensureSetting(FINGERPRINT, fingerprint)) === fingerprint) return vault;
  throw new HooklineError("conflict", `The data in ${place} was written with another encryption key. ${fix}`);
}
