"""Every debug-info node, with each layout that its record has had."""

from functools import partial

from construct import Construct

from schemas.debug_fields import Bits, Field, Head, Layout, Node, WideInt, layout

Ref = partial(Field, "node")
Str = partial(Field, "string")
Num = partial(Field, "int")
Bool = partial(Field, "bool")
Hidden = partial(Field, "hidden")

_TAG = "tag" / Field("DW_TAG", required=True)
_NAME = "name" / Str()
_FILE = "file" / Ref()
_LINE = "line" / Num()
_SCOPE = "scope" / Ref()
_NEEDED_SCOPE = "scope" / Ref(required=True)
_SHOWN_SCOPE = "scope" / Ref(always=True)
_TYPE = "type" / Ref()
_ALIGN = "align" / Num()
_FLAGS = "flags" / Field("DIFlag")
_ENCODING = "encoding" / Field("DW_ATE")
_ANNOTATIONS = "annotations" / Ref(since=14)
_BASE_TYPE_TAG = "tag" / Field("DW_TAG", default=0x24)
_BASE_TYPE_PLACE = ("file" / Ref(since=23), "line" / Num(since=23), "scope" / Ref(since=23))
_SIZE = "size" / Field("size")
_OFFSET = "offset" / Field("size")
_INLINE_SIZES = {
    "size": "size" / Field("size", inline=True),
    "offset": "offset" / Field("size", inline=True),
}


def _sized(*fields: Construct, since: float = 3.7, mark: int = 2) -> list[Layout]:
    """The layouts of a type. From LLVM 21 its size and offset are metadata, and `mark` says so."""
    inline = [_INLINE_SIZES.get(field.name, field) for field in fields]
    layouts = [layout(*fields, head=Head(mark), since=21)]
    if mark == 6:
        # Bit 1 of a composite type says that references are no longer by identifier.
        return [
            *layouts,
            layout(*inline, head=Head(2), since=3.9, until=20),
            layout(*inline, until=3.8),
        ]
    return [*layouts, layout(*inline, since=since, until=20)]


def _bounds(style: str) -> list[Construct]:
    return [name / Field(style) for name in ("count", "lowerBound", "upperBound", "stride")]


_OLD_LOWER_BOUND = "lowerBound" / Field("bound", inline=True, stored="zigzag")
_ENUMERATOR_NAME = "name" / Str(required=True)
_SUBROUTINE = (_FLAGS, "types" / Ref(required=True), "cc" / Field("DW_CC", lenient=True))
_ENTITY = (_SHOWN_SCOPE, _NAME, "linkageName" / Str(), _FILE, _LINE, _TYPE)
_VISIBILITY = ("isLocal" / Bool(always=True), "isDefinition" / Bool(always=True))
_OLD_SUBPROGRAM = (
    *_ENTITY,
    *_VISIBILITY,
    "scopeLine" / Num(),
    "containingType" / Ref(),
    "virtuality" / Field("DW_VIRTUALITY"),
    "virtualIndex" / Num(),
    _FLAGS,
    "isOptimized" / Bool(always=True),
)
_SUBPROGRAM_LISTS = (
    "templateParams" / Ref(),
    "declaration" / Ref(),
    "retainedNodes" / Ref(formerly=(6, "variables", "node")),
)
_SUBPROGRAM_TAIL = (
    "unit" / Ref(),
    *_SUBPROGRAM_LISTS,
    "thisAdjustment" / Field("signed", stored="signed32", since=3.9, lenient=True),
    "thrownTypes" / Ref(since=5),
)
_LOCAL = (_NEEDED_SCOPE, _NAME, _FILE, _LINE, _TYPE, "arg" / Num(), _FLAGS)
_VALUE_PARAMETER = ("tag" / Field("DW_TAG", default=0x30), _NAME, _TYPE)
_MODULE = (_NEEDED_SCOPE, _NAME, "configMacros" / Str(), "includePath" / Str())
_ELEMENTS = "elements" / Field("elements")
_EXPORTS = {"exportSymbols": (1, 1, Bool(since=4))}
_UNSIGNED = {"isUnsigned": (1, 1, Bool(since=7))}
_STRING = (
    "tag" / Field("DW_TAG", default=0x12),
    _NAME,
    "stringLength" / Ref(),
    "stringLengthExpression" / Ref(),
)

NODES = [
    Node("DILocation", "LOCATION", 7, [layout(
        "line" / Num(always=True), "column" / Num(),
        "scope" / Ref(required=True, stored="required"),
        "inlinedAt" / Ref(), "isImplicitCode" / Bool(since=8),
        "atomGroup" / Num(since=21), "atomRank" / Num(since=21),
    )]),
    Node("GenericDINode", "GENERIC_DEBUG", 12, [layout(
        _TAG, "version" / Hidden(), "header" / Str(), "operands" / Field("nodes"),
    )]),
    Node("DISubrange", "SUBRANGE", 13, [
        layout(*_bounds("bound"), head=Head(4), since=11),
        layout("count" / Field("bound"), _OLD_LOWER_BOUND, head=Head(2), since=7, until=10),
        layout("count" / Field("bound", inline=True, always=True), _OLD_LOWER_BOUND, until=6),
    ]),
    Node("DIEnumerator", "ENUMERATOR", 14, [
        layout(
            "valueWidth" / Hidden(default=64), _ENUMERATOR_NAME,
            "value" / WideInt(Field("wide", required=True), width="valueWidth"),
            head=Head(4, **_UNSIGNED), since=11,
        ),
        layout(
            "value" / Field("wide", required=True, stored="zigzag"), _ENUMERATOR_NAME,
            head=Head(0, **_UNSIGNED), until=10,
        ),
    ], text="name value isUnsigned"),
    Node("DIBasicType", "BASIC_TYPE", 15, _sized(
        _BASE_TYPE_TAG, _NAME, _SIZE, _ALIGN, _ENCODING, "flags" / Field("DIFlag", since=8),
        "num_extra_inhabitants" / Num(since=20), "dataSize" / Num(since=22), *_BASE_TYPE_PLACE,
    ),
        text="tag name scope file line size align dataSize encoding num_extra_inhabitants flags",
        operands="file scope name size",
    ),
    Node("DIFile", "FILE", 16, [layout(
        "filename" / Str(required=True), "directory" / Str(required=True),
        "checksumkind" / Field("CSK", since=4), "checksum" / Str(since=4),
        "source" / Str(since=7, omit_default=True),
    )]),
    Node("DIDerivedType", "DERIVED_TYPE", 17, _sized(
        _TAG, _NAME, _FILE, _LINE, _SCOPE, "baseType" / Ref(required=True), _SIZE, _ALIGN, _OFFSET,
        _FLAGS, "extraData" / Ref(),
        "dwarfAddressSpace" / Num(since=5, stored="plus_one", default=-1), _ANNOTATIONS,
        "ptrauth" / Bits(
            ptrAuthKey=(0, 4, Num(since=19)),
            ptrAuthIsAddressDiscriminated=(4, 1, Bool(since=19)),
            ptrAuthExtraDiscriminator=(5, 16, Num(since=19)),
            ptrAuthIsaPointer=(21, 1, Bool(since=19)),
            ptrAuthAuthenticatesNullValues=(22, 1, Bool(since=19)),
        ),
    ), text="tag name scope file line", operands="file scope name size offset"),
    Node("DICompositeType", "COMPOSITE_TYPE", 18, _sized(
        _TAG, _NAME, _FILE, _LINE, _SCOPE, "baseType" / Ref(), _SIZE, _ALIGN, _OFFSET, _FLAGS,
        "elements" / Ref(), "runtimeLang" / Field("DW_LANG"), "vtableHolder" / Ref(),
        "templateParams" / Ref(), "identifier" / Str(), "discriminator" / Ref(since=7),
        "dataLocation" / Ref(since=11), "associated" / Ref(since=12), "allocated" / Ref(since=12),
        "rank" / Field("bound", since=12), _ANNOTATIONS, "num_extra_inhabitants" / Num(since=20),
        "specification" / Ref(since=20),
        "enumKind" / Field("DW_APPLE_ENUM_KIND", since=21, stored="all_ones32", default=-1),
        "bitStride" / Ref(since=21), mark=6,
    ),
        text="tag name scope file line baseType size align offset num_extra_inhabitants",
        operands="file scope name size offset",
    ),
    Node("DISubroutineType", "SUBROUTINE_TYPE", 19, [
        layout(*_SUBROUTINE, head=Head(2), since=3.9),
        layout(*_SUBROUTINE[:2], until=3.8),
    ], text="flags cc types"),
    Node("DICompileUnit", "COMPILE_UNIT", 20, [layout(
        # With `hasLanguageName`, the language is one of DW_LNAME and has a version.
        "source" / Bits(
            language=(0, 32, Field("DW_LANG", always=True)),
            hasLanguageName=(63, 1, Hidden(since=22)),
        ),
        "file" / Ref(required=True), "producer" / Str(), "isOptimized" / Bool(always=True),
        "flags" / Str(), "runtimeVersion" / Num(always=True), "splitDebugFilename" / Str(),
        "emissionKind" / Field("EmissionKind", always=True, formerly=(3.8, "emissionKind", "int")),
        "enums" / Ref(), "retainedTypes" / Ref(), "subprograms" / Ref(until=3.8), "globals" / Ref(),
        "imports" / Ref(), "dwoId" / Num(lenient=True), "macros" / Ref(since=3.8),
        "splitDebugInlining" / Bool(since=4, default=1), "debugInfoForProfiling" / Bool(since=5),
        "nameTableKind" / Field("NameTableKind", since=6, formerly=(7, "gnuPubnames", "bool")),
        "rangesBaseAddress" / Bool(since=11), "sysroot" / Str(since=11), "sdk" / Str(since=11),
        "sourceLanguageVersion" / Num(since=22),
        "dialect" / Field("DW_LLVM_LANG_DIALECT", since=23),
    )], text="""language sourceLanguageVersion file producer isOptimized flags runtimeVersion
        splitDebugFilename emissionKind enums retainedTypes subprograms globals imports macros"""),
    Node("DISubprogram", "SUBPROGRAM", 21, [
        layout(
            *_ENTITY, "scopeLine" / Num(), "containingType" / Ref(),
            "spFlags" / Field("DISPFlag", always=True), "virtualIndex" / Num(), _FLAGS,
            *_SUBPROGRAM_TAIL, _ANNOTATIONS, "targetFuncName" / Str(since=15),
            "keyInstructions" / Bool(since=21), head=Head(6), since=8,
        ),
        layout(*_OLD_SUBPROGRAM, *_SUBPROGRAM_TAIL, head=Head(2), since=3.9, until=7),
        layout(*_OLD_SUBPROGRAM, "function" / Ref(), *_SUBPROGRAM_LISTS, until=3.7, shortest=19),
        layout(*_OLD_SUBPROGRAM, *_SUBPROGRAM_LISTS, since=3.8, until=3.8),
    ],
        text="""name linkageName scope file line type isLocal isDefinition scopeLine containingType
            virtuality virtualIndex thisAdjustment flags spFlags isOptimized function""",
        operands="""file scope name linkageName type unit declaration retainedNodes containingType
            templateParams""",
        old_operands=(4, """file scope name linkageName type containingType function unit
            templateParams declaration retainedNodes"""),
    ),
    Node("DILexicalBlock", "LEXICAL_BLOCK", 22, [
        layout(_NEEDED_SCOPE, _FILE, _LINE, "column" / Num()),
    ], operands="file scope"),
    Node("DILexicalBlockFile", "LEXICAL_BLOCK_FILE", 23, [
        layout(_NEEDED_SCOPE, _FILE, "discriminator" / Num(required=True)),
    ], operands="file scope"),
    Node("DINamespace", "NAMESPACE", 24, [
        layout(_NEEDED_SCOPE, _FILE, _NAME, _LINE, head=Head(0, **_EXPORTS), until=4, shortest=5),
        layout(_NEEDED_SCOPE, _NAME, head=Head(0, **_EXPORTS), since=5),
    ], text="name scope file line", operands="file scope"),
    Node("DITemplateTypeParameter", "TEMPLATE_TYPE", 25, [
        layout(_NAME, "type" / Ref(required=True), "defaulted" / Bool(since=11)),
    ]),
    Node("DITemplateValueParameter", "TEMPLATE_VALUE", 26, [
        layout(
            *_VALUE_PARAMETER, "defaulted" / Bool(), "value" / Ref(required=True),
            since=11, shortest=6,
        ),
        layout(*_VALUE_PARAMETER, "value" / Ref(required=True), until=10),
    ]),
    Node("DIGlobalVariable", "GLOBAL_VAR", 27, [
        layout(
            *_ENTITY, *_VISIBILITY, "declaration" / Ref(), "templateParams" / Ref(), _ALIGN,
            _ANNOTATIONS, head=Head(4), since=8,
        ),
        layout(
            *_ENTITY, *_VISIBILITY, "unused" / Hidden(), "declaration" / Ref(), _ALIGN,
            head=Head(2), since=4, until=7,
        ),
        layout(*_ENTITY, *_VISIBILITY, "variable" / Ref(), "declaration" / Ref(), until=3.9),
    ],
        text="name linkageName scope file line type isLocal isDefinition variable",
        operands="scope name file type linkageName variable",
    ),
    Node("DILocalVariable", "LOCAL_VAR", 28, [
        layout(*_LOCAL, _ALIGN, _ANNOTATIONS, head=Head(2), since=4),
        layout(_TAG, *_LOCAL, until=3.7, shortest=9),
        layout(*_LOCAL, since=3.8, until=3.9),
    ], text="tag name arg"),
    # The mark is a version of the operators' meaning. No release wrote version 2.
    Node("DIExpression", "EXPRESSION", 29, [
        layout(_ELEMENTS, head=Head(6), since=5),
        layout(_ELEMENTS, head=Head(2), since=4, until=4),
        layout(_ELEMENTS, until=3.9),
    ]),
    Node("DIObjCProperty", "OBJC_PROPERTY", 30, [layout(
        _NAME, _FILE, _LINE, "getter" / Str(), "setter" / Str(), "attributes" / Num(), _TYPE,
    )], text="name file line setter getter", operands="name file getter setter"),
    Node("DIImportedEntity", "IMPORTED_ENTITY", 31, [layout(
        _TAG, _NEEDED_SCOPE, "entity" / Ref(), _LINE, _NAME, "file" / Ref(since=5),
        "elements" / Ref(since=14),
    )], text="tag name scope entity file line"),
    Node("DIModule", "MODULE", 32, [
        layout(
            _FILE, *_MODULE, "apinotes" / Str(), _LINE, "isDecl" / Bool(since=12),
            since=11, shortest=8,
        ),
        layout(*_MODULE, "sysroot" / Str(formerly=(9, "isysroot", "string")), until=10),
    ], text="scope name configMacros includePath sysroot apinotes"),
    Node("DIMacro", "MACRO", 33, [layout(
        "type" / Field("DW_MACINFO", required=True), _LINE, _NAME, "value" / Str(), since=3.8,
    )]),
    Node("DIMacroFile", "MACRO_FILE", 34, [layout(
        "type" / Field("DW_MACINFO", default=3), _LINE, "file" / Ref(required=True),
        "nodes" / Ref(), since=3.8,
    )]),
    Node("DIGlobalVariableExpression", "GLOBAL_VAR_EXPR", 37, [
        layout("var" / Ref(), "expr" / Ref(), since=4),
    ]),
    Node("DILabel", "LABEL", 40, [layout(
        _NEEDED_SCOPE, _NAME, _FILE, _LINE, "column" / Num(since=21),
        "coroSuspendIdx" / Num(since=21, stored="all_ones64", default=-1),
        head=Head(isArtificial=(1, 1, Bool(since=21))), since=7,
    )], text="scope name file line column isArtificial"),
    Node("DIStringType", "STRING_TYPE", 41, [
        layout(
            *_STRING, "stringLocationExpression" / Ref(), _SIZE, _ALIGN, _ENCODING,
            head=Head(2), since=21,
        ),
        layout(
            *_STRING, "stringLocationExpression" / Ref(), _INLINE_SIZES["size"], _ALIGN, _ENCODING,
            since=14, until=20, shortest=9,
        ),
        layout(*_STRING, _INLINE_SIZES["size"], _ALIGN, _ENCODING, since=12, until=13),
    ], operands="name size"),
    Node("DICommonBlock", "COMMON_BLOCK", 44, [
        layout(_NEEDED_SCOPE, "declaration" / Ref(always=True), _NAME, _FILE, _LINE, since=9),
    ]),
    Node("DIGenericSubrange", "GENERIC_SUBRANGE", 45, [
        layout(*_bounds("constant_bound"), since=12),
    ]),
    Node("DIAssignID", "ASSIGN_ID", 47, [layout(since=16)]),
    Node("DISubrangeType", "SUBRANGE_TYPE", 48, [layout(
        _NAME, _FILE, _LINE, _SCOPE, _SIZE, _ALIGN, _FLAGS, "baseType" / Ref(),
        "lowerBound" / Ref(), "upperBound" / Ref(), "stride" / Ref(), "bias" / Ref(),
        head=Head(2), since=21,
    )], text="name scope file", operands="file scope name size"),
    Node("DIFixedPointType", "FIXED_POINT_TYPE", 49, [layout(
        _BASE_TYPE_TAG, _NAME, _SIZE, _ALIGN, _ENCODING, _FLAGS,
        "kind" / Field("FixedPointKind", always=True),
        "factor" / Field("signed", stored="signed32"),
        "numerator" / WideInt(Field("wide")), "denominator" / WideInt(Field("wide")),
        *_BASE_TYPE_PLACE, head=Head(2), since=21,
    )], text="tag name scope file line", operands="file scope name size"),
]  # fmt: skip
