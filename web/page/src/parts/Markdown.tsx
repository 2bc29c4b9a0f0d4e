import { Lexer, type MarkedToken, type Token } from "marked";
import { type ComponentChildren, h, type JSX } from "preact";
import { useMemo } from "preact/hooks";

// Only the lexer is used, and its tokens become elements. So no text is ever parsed as HTML.
const all = (tokens: Token[] = []): ComponentChildren => tokens.map((token) => one(token as MarkedToken));

const entities: Record<string, string> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&nbsp;": "\u00a0",
};

function link(address: string, children: ComponentChildren): ComponentChildren {
  return /^https?:\/\//i.test(address) ? (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  ) : (
    children
  );
}

function one(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "heading":
      return <p class="heading">{all(token.tokens)}</p>;
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, all(token.tokens));
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "list": {
      const items = token.items.map((item) => <li>{all(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return (
        <table>
          <tr>
            {token.header.map((cell) => (
              <th>{all(cell.tokens)}</th>
            ))}
          </tr>
          {token.rows.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>{all(cell.tokens)}</td>
              ))}
            </tr>
          ))}
        </table>
      );
    case "link":
      return link(token.href, all(token.tokens));
    case "image":
      return link(token.href, token.text || token.href);
    case "text":
      return token.tokens
        ? all(token.tokens)
        : token.text.replace(/&\w+;/g, (name) => entities[name] ?? name);
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "escape":
      return token.text;
    case "br":
    case "hr":
      return h(token.type, null);
    case "def":
    case "space":
      return null;
    default:
      return token.raw;
  }
}

// The lexer takes far too long over some long texts, and overflows its stack on deep ones.
function elementsOf(text: string): ComponentChildren {
  try {
    return text.length > 50_000 ? <pre>{text}</pre> : all(Lexer.lex(text, { gfm: true }));
  } catch {
    return <pre>{text}</pre>;
  }
}

export function Markdown({ text }: { text: string }): JSX.Element {
  return <div class="markdown">{useMemo(() => elementsOf(text), [text])}</div>;
}
