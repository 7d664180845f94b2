import MarkdownIt, { type Token } from "markdown-it";
import { h, type ComponentChild } from "preact";
import { BOX } from "../../platform/markdown";
import { highlighted } from "./highlight";

export interface RenderOptions {
  /** To highlight. */
  words?: string[];
  /** Opens a relative link. Without it, every link is only its text. */
  follow?: (link: string) => void;
  /** One line, with no blocks. */
  inline?: boolean;
}

const parser = new MarkdownIt({ html: false });
// Every link is parsed, so that one which is refused below shows its label and not its source.
parser.validateLink = () => true;

const codeSpanParser = new MarkdownIt("zero").enable("backticks");

const WEB_LINK = /^(https?:\/\/|mailto:)/i;
/** Wider than `hasScheme`, since it guards what a click opens. */
const NOT_RELATIVE = /^([^/?#]*:|\/\/)/;
const DIFF_LINES: Record<string, string | undefined> = { "+": "added", "-": "removed" };

/** Builds elements from the parser's tokens. No string is ever read as HTML, and no attribute but a web link's address comes from the text. */
export function renderMarkdown(text: string, options: RenderOptions = {}): ComponentChild[] {
  return nest(options.inline ? parser.parseInline(text, {}) : parser.parse(text, {}), options);
}

/** For a line that quotes a program or a person, where `__init__` is no emphasis. */
export function renderCodeSpans(text: string): ComponentChild[] {
  return nest(codeSpanParser.parseInline(text, {}), {});
}

function nest(tokens: Token[], options: RenderOptions): ComponentChild[] {
  const open: { token?: Token; children: ComponentChild[] }[] = [{ children: [] }];
  tokens.forEach((token, at) => {
    if (token.nesting === 1) return void open.push({ token, children: [] });
    const closed = token.nesting === -1 ? open.pop() : undefined;
    const node = closed?.token
      ? container(closed.token, closed.children, options)
      : leaf(token, options, tokens[at - 2]?.type === "list_item_open");
    open[open.length - 1].children.push(node);
  });
  return open[0].children;
}

function container(token: Token, children: ComponentChild[], options: RenderOptions): ComponentChild {
  if (token.hidden) return children;
  if (token.type === "link_open") return link(String(token.attrGet("href")), children, options);
  if (token.type === "ordered_list_open") return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
  // A note's headings are no part of the panel's outline.
  return token.type === "heading_open" ? <p class="heading">{children}</p> : h(token.tag, null, children);
}

function leaf(token: Token, options: RenderOptions, startsItem: boolean): ComponentChild {
  const marked = (text: string): ComponentChild => highlighted(text, options.words ?? []);
  switch (token.type) {
    case "inline":
      return [startsItem && takeCheckbox(token), nest(token.children ?? [], options)];
    case "code_inline":
      return <code>{marked(token.content)}</code>;
    case "fence":
    case "code_block": {
      const code = token.content.replace(/\n$/, "");
      const diffLine = (line: string): ComponentChild => <div class={DIFF_LINES[line[0]]}>{marked(line || " ")}</div>;
      return <pre>{token.info.trim() === "diff" ? code.split("\n").map(diffLine) : marked(code)}</pre>;
    }
    case "image":
      return <span class="image">[image{token.content && `: ${token.content}`}]</span>;
    case "softbreak":
      return "\n";
    case "hardbreak":
    case "hr":
      return h(token.tag, null);
    default:
      return marked(token.content);
  }
}

function takeCheckbox({ children }: Token): ComponentChild {
  const first = children?.[0];
  const state = first?.type === "text" && BOX.exec(first.content)?.[1];
  if (!state) return undefined;
  first.content = first.content.slice("[ ]".length);
  const [icon, label] = state === " " ? ["circle-large", "To do"] : ["pass", "Done"];
  return <span class={`codicon codicon-${icon}`} role="img" aria-label={label} />;
}

function link(target: string, children: ComponentChild[], { follow }: RenderOptions): ComponentChild {
  if (!follow) return children;
  // The editor opens these itself, and asks first about a domain that is not trusted.
  if (WEB_LINK.test(target))
    return (
      <a href={target} title={target}>
        {children}
      </a>
    );
  if (NOT_RELATIVE.test(target)) return children;
  const onClick = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
    follow(target);
  };
  return (
    <a href="#" title={parser.normalizeLinkText(target)} onClick={onClick}>
      {children}
    </a>
  );
}
