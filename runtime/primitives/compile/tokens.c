#include "runtime/primitives/compile/tokens.h"

struct token token_next(const char **text)
{
    const char *at = *text;
    for (;;) {
        if (at[0] == '/' && at[1] == '*')
            at = strstr(at + 2, "*/") + 2;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else if (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t' || *at == '\\')
            at++;
        else
            break;
    }
    size_t length = *at == '"' ? strcspn(at + 1, "\"") + 2 : name_length(at);
    if (!length && *at)
        length = at[0] == '#' && at[1] == '#' ? 2 : 1;
    *text = at + length;
    return (struct token){at, (int)length};
}

void tokens_skip_brackets(const char **text)
{
    for (int depth = 1; depth && **text;) {
        char c = *token_next(text).start;
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
    }
}

/* A backslash continues a line, and so does a comment. */
const char *tokens_directive_end(const char *text)
{
    for (; *text && *text != '\n'; text++) {
        if (text[0] == '/' && text[1] == '*')
            text = strstr(text + 2, "*/") + 1;
        else if (text[0] == '\\')
            text += 1 + (text[1] == '\r');
    }
    return text;
}
