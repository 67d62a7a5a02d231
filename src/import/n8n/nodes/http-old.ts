import { upperFirst } from "lodash-es";
import type { ValueObject } from "../../../value/value";
import { fixed } from "../parameter";
import { objectOf, refuse } from "../workflow";

/** The parameters of an HTTP Request of version 1 or 2, as version 3 has them. */
export function upgraded(old: ValueObject, version: number): ValueObject {
  const options = objectOf(old.options);
  const method: string = fixed(old.requestMethod, "GET");
  const type: string = fixed(options.bodyContentType, "json");
  const auth: string = fixed(old.authentication, "none");
  const format: string = fixed(old.responseFormat, "json");
  if (old.sendBinaryData || type === "raw" || (old.jsonParameters && type !== "json"))
    refuse("It is of an old version, and its body is neither JSON nor a form.");
  const how = old.jsonParameters ? "json" : "keypair";
  const part = (name: string, title: string): ValueObject => {
    const typed = old.jsonParameters ? old[`${name}ParametersJson`] : objectOf(old[`${name}ParametersUi`]).parameter;
    return {
      [`send${title}`]: !!typed && (name !== "body" || /^(POST|PUT|PATCH|DELETE)$/.test(method)),
      [`specify${title}`]: how,
      [`json${title}`]: typed ?? "",
      [`${name}Parameters`]: { parameters: typed ?? [] },
    };
  };
  const generic = {
    authentication: "genericCredentialType",
    genericAuthType: /^oAuth/.test(auth) ? `${auth}Api` : `http${upperFirst(auth)}`,
  };
  return {
    ...old,
    ...part("query", "Query"),
    ...part("header", "Headers"),
    ...part("body", "Body"),
    ...(version < 2 && auth !== "none" && generic),
    method,
    contentType: type,
    options: {
      ...options,
      allowUnauthorizedCerts: old.allowUnauthorizedCerts ?? false,
      redirect: { redirect: { followRedirects: options.followRedirect !== false } },
      ...(options.batchInterval ? { batching: { batch: { batchSize: 1, ...options } } } : {}),
      response: {
        response: {
          responseFormat: format === "string" ? "text" : format,
          outputPropertyName: old.dataPropertyName ?? "data",
          fullResponse: options.fullResponse ?? false,
          neverError: options.ignoreResponseCode ?? false,
          whole: !options.splitIntoItems,
        },
      },
    },
  };
}
