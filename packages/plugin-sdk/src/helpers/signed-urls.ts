const URLS = /https?:\/\/[^\s"'<>?]{1,2048}\?[^\s"'<>)\]]+/g;
/** What S3, CloudFront, Google Cloud, Azure, OSS and most CDNs add to grant access for a time. */
const GRANT =
  /^(x-(amz|goog|oss)-.*|q-.*|(aws|oss|google)access(key)?id|key-pair-id|policy|keyname|.*signature|sig|hmac|hm|md5|.*token_*|jwt|ex|is|exp|expires?(_?at)?|expiry|s[etpvr]|spr|sk(oid|tid|[tesv]))$/i;
/** In a text, a token that does not expire is part of what was said. */
const EXPIRES = /[?&](x-(amz|goog|oss)-[\w-]+|q-sign-time|signature|sig|ex|exp|expires?(_?at)?|expiry)=/i;

function withoutGrant(url: string): string {
  const query = url.indexOf("?") + 1;
  const fields = url.slice(query).split("&");
  return url.slice(0, query) + fields.filter((field) => !GRANT.test(field.split("=", 1)[0]!)).join("&");
}

/** The text less the signatures of its URLs, which an app makes anew for each request. */
export function unsigned(text: string): string {
  return text.includes("://")
    ? text.replace(URLS, (url) => (EXPIRES.test(url) ? withoutGrant(url) : url))
    : text;
}

/** An attachment is the same whatever lets the provider fetch it. */
export function unsignedAddress(text: string): string {
  return text.startsWith("http") ? text.replace(URLS, withoutGrant) : text;
}
