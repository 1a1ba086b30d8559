#include "client/render/letters.h"

#include "common/base/numbers.h"

#include <stddef.h>

// clang-format off
static const char *const ASCII[] = {
    /*   */ "2", "0040d 0i", "40407 4447", "a442i 846i 19a9 0e9e",
    /* $ */ "886~7545~0508~0a4b~8c8e~8h4h~1h0g 424k",
    /* % */ "cb41i 24~0407~0a2a~4a47~4424 ac~8c8f~8iai~cicf~ccac",
    /* & */ "bbi39~2827~2454~8487~895a~0c0e~0i4i~9iac", "00407",
    /* ( */ "333~070c~0h3l", "303~373c~3h0l", "6343a 0669 0966", "8484g 0c8c", "11h1i0l",
    /* - */ "50d5d", "00i", "6630k",
    /* 0 */ "844~040b~0i4i~8i8b~8444", "8175454 545i", "817~1444~8488~8a5d0i8i",
    /* 3 */ "806~1444~8487~8b3b~8b8e~8i4i~1i0g", "86i640e8e", "884140b~2949~898e~8i4i~1i0g",
    /* 6 */ "875~6454~040c0e~0i4i~8i8e~8a4a~1a0d", "804843i",
    /* 8 */ "84b~1a17~1444~7477~7a4b~0b0e~0i4i~8i8e~8b4b", "81h~2i3i~8i8a88~8444~0408~0c4c~7c89",
    /* : */ "009 0i", "119 1h1i0l", "7780c7g", "80a8a 0e8e", "7087c0g",
    /* ? */ "706~1444~7477~795a~3b3d 3i",
    /* @ */ "eaa~9878~484c~4f7f~afaa a8ad~afcf~efeb~e474~040c~0k7k~9kaj",
    /* A */ "c0i64ci 2eae", "90b5b~8b87~8454040i5i~9i9e~9b5b", "bb6~9464~040b~0i6i~9ibg",
    /* D */ "a040i4i~aiab~a44404", "884040i8i 0b7b", "884040i 0b7b",
    /* G */ "cb6~9464~040b~0i6i~cicb7b", "a040i a4ai 0bab", "0040i", "6646e~6i3i~1i0g",
    /* K */ "9040i 940d 3a9i", "7040i7i", "c0i046fc4ci", "a0i04aia4",
    /* O */ "c64~040b~0i6i~cicb~c464", "90i0454~9498~9c5c0c", "c64~040b~0i6i~cicb~c464 7ecj",
    /* R */ "90i0454~9498~9c5c0c 5c9i", "986~7444~0407~0a4b~9c9e~9i4i~1i0g", "a04a4 545i",
    /* U */ "a040d~0i5i~aiada4", "c046ic4", "g044i86cig4", "a04ai a40i", "a045ca4 5c5i",
    /* Z */ "904940i9i", "333030l3l", "6036k", "303333l0l", "8094489", "80k8k", "20325",
    /* a */ "819~2848~888c8i 8c4c~0c0f~0i3i~7i8f", "8040i 0b~1848~888d~8i4i~1i0f",
    /* c */ "779~6848~080d~0i4i~6i7h", "8848i 8b~7848~080d~0i4i~7i8f",
    /* e */ "80d8d~8848~080d~0i4i~6i7h", "554~24272i 0858", "8888i~8m4m~2m1l 8b~7848~080d~0i4i~7i8f",
    /* h */ "8040i 0c~1848~888c8i", "0080i 04", "2282j~2m0m 24", "7040i 780e 3c7i", "2040g~0i2i",
    /* m */ "e080i 0c~1848~787b7i 7c~88b8~e8ebei", "8080i 0c~1848~888c8i",
    /* o */ "848~080d~0i4i~8i8d~8848", "8080m 0b~1848~888d~8i4i~1i0f",
    /* q */ "8888m 8b~7848~080d~0i4i~7i8f", "5080i 0c~1858", "779~5838~080a~0c3d~7e7f~7i3i~1i0h",
    /* t */ "5252f~2i5i 0858", "8080e~0i4i~7i8e 888i", "8084i88", "c083i699ic8", "8088i 880i",
    /* y */ "8084i 883k~2m0m", "708780i7i", "443~23252a~2c0c~2c2e2j~2l4l", "0030l",
    /* } */ "403~23252a~2c4c~2c2e2j~2l0l", "80d~2a4c~6e8b",
};

static const struct {
    uint16_t character;
    const char *path;
} SHAPES[] = {
    {u'…', "a0i 5i ai"}, {u'·', "00c"}, {u'–', "90d9d"}, {u'—', "e0ded"}, {u'×', "8088g 880g"},
    {u'¡', "008 0d0m"}, {u'¿', "77k~6m3m~0m0j~0h2g~4f4d 48"}, {u'°', "424~0406~0828~4846~4424"},
    {u'«', "7390d3h 794d7h"}, {u'»', "7093d0h 497d4h"}, {u'€', "bb5~9474~242b~2i7i~9ibh 0979 0d7d"},
    {u'←', "c0bcb 560b5g"}, {u'→', "c0bcb 76cb7g"}, {u'✓', "a0c4ga6"}, {u'ı', "0080i"},
    {u'ß', "80i08~0444~7477~7a4a~8b8e~8i3i"}, {u'Æ', "f0i74f4 848ifi 8beb 2e8e"},
    {u'æ', "f19~2848~787c7f~6i3i~0i0f~0d4dfd~f8b8~787d~7ibi~dieh"},
    {u'Œ', "ff464~040b~0i6ifi 848i 8beb"}, {u'œ', "f48~080d~0i4i~8i8d~8848 8dfd~f8b8~888d~8ici~dieh"},
    {u'Ø', "c64~040b~0i6i~cicb~c464 b31j"}, {u'ø', "848~080d~0i4i~8i8d~8848 870j"},
    {u'Ł', "9242i9i 0d69"}, {u'ł', "4242i 0c49"}, {u'Đ', "c242i6i~cicb~c46424 0b6b"},
    {u'đ', "9848i 8b~7848~080d~0i4i~7i8f 5595"}, {u'Þ', "9040i 0757~979b~9f5f0f"},
    {u'þ', "8040m 0b~1848~888d~8i4i~1i0f"}, {u'ð', "824~878d~8i4i~0i0e~0949~798c 2774"},
    {u'Б', "984040i5i~9i9e~9a5a0a"}, {u'Г', "884040i"}, {u'Д', "c0l0icicl 1i~3e34a4ai"},
    {u'Ж', "e747i 045b0i e49bei 5b9b"}, {u'З', "806~1444~8487~8b3b~8b8e~8i4i~1i0g"},
    {u'И', "a040ia4ai"}, {u'Л', "a0i~3i34a4ai"}, {u'П', "a0i04a4ai"}, {u'У', "a045d a44g~3i1i"},
    {u'Ф', "c646i 66~060b~0g6g~cgcb~c666"}, {u'Ц', "b040ibibl 949i"}, {u'Ч', "90408~0c4c~7c9b 949i"},
    {u'Ш', "e040ieie4 747i"}, {u'Щ', "g040igigl 747i e4ei"}, {u'Ъ', "b04343i7i~bibe~ba7a3a"},
    {u'Ы', "c040i4i~8i8e~8a4a0a c4ci"}, {u'Ь', "9040i5i~9i9e~9a5a0a"},
    {u'Э', "b06~2454~b4bb~bi5i~2i0g 4bbb"}, {u'Ю', "f040i 0b4b a4~444b~4iai~fifb~f4a4"},
    {u'Я', "99i9444~0408~0c4c9c 4c0i"}, {u'Є', "bb6~9464~040b~0i6i~9ibg 0b7b"},
    {u'б', "874~0409 090d~0i4i~8i8d~8949~190c"}, {u'Δ', "c0i64ci0i"},
    {u'Θ', "c64~040b~0i6i~cicb~c464 3b9b"}, {u'Λ', "c0i64ci"}, {u'Ξ', "90494 1b8b 0i9i"},
    {u'Σ', "994045b0i9i"}, {u'Ψ', "c646i 0408~0e6e~cec8c4"},
    {u'Ω', "c0i4i4g~0e0a~0464~c4ca~ce8g8ici"},
};

/* Each letter, and then the one whose shape it has. */
static const uint16_t TWINS[] =
    u"АAВBЕEКKМMНHОOРPСCТTХXІIЈJЅSҐГаaеeоoрpсcуyхxіiјjѕsÐĐ"
    u"ΑAΒBΓГΕEΖZΗHΙIΚKΜMΝNΟOΠПΡPΤTΥYΦФΧXςsιı‘'’'“\"”\"−-‐-\u00a0 \u3000 ";

/* Accents are drawn for small letters, on a width of 6. */
static const struct {
    const char *path;
    const uint16_t *letters; /* each, and then the one under its accent */
} ACCENTS[] = {
    {"62245", u"ÀAÈEÌIÒOÙUàaèeìıòoùu"},
    {"64225", u"ÁAÉEÍIÓOÚUÝYáaéeíıóoúuýyĆCćcĹLĺlŃNńnŔRŕrŚSśsŹZźz"
              u"ΆAΈEΉHΊIΌOΎYΏΩάαέεήηίıόούυώω"},
    {"6053265", u"ÂAÊEÎIÔOÛUâaêeîıôoûuĈCĉcĜGĝgĤHŜSŝsŴWŵwŶYŷy"},
    {"604~1234~5563", u"ÃAÑNÕOãañnõoĨIĩıŨUũu"},
    {"614 54", u"ÄAËEÏIÖOÜUŸYäaëeïıöoüuÿyЁEёeЇIїıϊıϋυ"},
    {"632~1213~1535~5553~5232", u"ÅAåaŮUůu"},
    {"6023562", u"ČCčcĎDďdĚEěeĽLľlŇNňnŘRřrŠSšsŤTťtŽZžz"},
    {"602~3762", u"ĂAăaĞGğgŬUŭuЙИйиЎУўy"},
    {"60464", u"ĀAāaĒEēeĪIīıŌOōoŪUūu"},
    {"634", u"ĖEėeİIŻZżzĊCċcĠGġg"},
    {"62215 6255", u"ŐOőoŰUűu"},
    {"63i3k~5l2m", u"ÇCçcŞSşsŢTţtȘSșsȚTțtĶKķkĻLļlŅNņn"},
    {"66i~3l7m", u"ĄAąaĘEęeĮIįiŲUųu"},
};
// clang-format on

static uint32_t partner(const uint16_t *pairs, uint32_t character) {
    for (; *pairs; pairs += 2)
        if (pairs[0] == character) return pairs[1];
    return 0;
}

static const char *path_of(uint32_t character) {
    uint32_t twin = character < 128 ? 0 : partner(TWINS, character);
    if (twin) character = twin;
    if (character - ' ' < (uint32_t)SP_COUNT(ASCII)) return ASCII[character - ' '];
    for (int i = 0; i < SP_COUNT(SHAPES); i++)
        if (SHAPES[i].character == character) return SHAPES[i].path;
    return NULL;
}

/* For Greek and Cyrillic; otherwise 0. */
static uint32_t capital_of(uint32_t character) {
    if ((character >= u'α' && character <= u'ω') || (character >= u'а' && character <= u'я'))
        return character - 32;
    if (character == u'ґ') return u'Ґ';
    return character >= u'ѐ' && character <= u'џ' ? character - 80 : 0;
}

sp_letter sp_letter_of(uint32_t character) {
    sp_letter letter = {0};
    for (int i = 0; character >= 128 && i < SP_COUNT(ACCENTS) && !letter.accent; i++) {
        uint32_t base = partner(ACCENTS[i].letters, character);
        if (!base) continue;
        character = base;
        letter.accent = ACCENTS[i].path;
        letter.tall = base <= 'Z' || base == 'd' || base == 'l' || base == 't' || base == u'Ω' ||
                      base == u'И' || base == u'У';
    }
    letter.path = path_of(character);
    if (letter.path) return letter;
    letter.path = path_of(capital_of(character));
    letter.small = letter.path;
    if (!letter.path) letter.path = "80585 858i0i05";
    return letter;
}
