"""Each language's cue phrases for intros, outros and adverts, and its words for those labels."""

import re
from functools import cache
from typing import NamedTuple

from storyseg.vocabulary import LazyPattern


class Titles(NamedTuple):
    intro: str = "Intro"
    outro: str = "Outro"
    sponsor: str = "Sponsor"
    welcome: str = "Welcome"  # an intro that follows another
    colon: str = ": "
    comma: str = ", "


class Cues(NamedTuple):
    """One language's patterns. They match `plain` text that starts with a space.

    Attributes:
        titles: The labels.
        greeting: Greets the audience.
        identity: Names the programme, its host or its hour, as a sign-off also may.
        preview: Speaks of the episode, its guest or what it will cover.
        handover: Ends an intro.
        headlines: Announces the headlines.
        farewell: Says that the programme is over.
        credits: Thanks, credits and pleas to subscribe, which go with a farewell.
        disclosure: Says that the programme has a sponsor, in words that have no other use.
        mention: May say so, but is also used of a bill, a team or an event.
        offer: A discount, a trial or small print.
        action: Tells the listener where to go or to buy.
        plea: Asks for the listeners' own support, which is no advert.
        report: Shows that a sentence denies a sponsorship, or gives news of one.
        own_name: Words that the name of the programme or a host follows.
        sponsor_before: Words that a sponsor's name follows.
        sponsor_after: Words that follow a sponsor's name.
        personal: Words such as "I" and "yeah", which talk has and news lacks.
        gate: Strings of which an advert has one near its start. They spare most stories the patterns.
    """

    titles: Titles
    greeting: LazyPattern
    identity: LazyPattern
    preview: LazyPattern
    handover: LazyPattern
    headlines: LazyPattern
    farewell: LazyPattern
    credits: LazyPattern
    disclosure: LazyPattern
    mention: LazyPattern
    offer: LazyPattern
    action: LazyPattern
    plea: LazyPattern
    report: LazyPattern
    own_name: LazyPattern
    sponsor_before: LazyPattern
    sponsor_after: LazyPattern
    personal: LazyPattern
    gate: tuple[str, ...]


_TITLES = {
    "es": Titles("Introducción", "Despedida", "Patrocinador", "Bienvenida"),
    "fr": Titles("Introduction", "Générique de fin", "Sponsor", "Bienvenue", " : "),
    "pt": Titles("Introdução", "Encerramento", "Patrocinador", "Boas-vindas"),
    "it": Titles("Introduzione", "Chiusura", welcome="Benvenuto"),
    "de": Titles(welcome="Begrüßung"),
    "nl": Titles(welcome="Welkom"),
    "fi": Titles("Aloitus", "Lopetus", "Sponsori", "Tervetuloa"),
    "ru": Titles("Вступление", "Завершение", "Спонсор", "Приветствие"),
    "ar": Titles("المقدمة", "الختام", "الراعي", "الترحيب", comma="، "),
    "hi": Titles("परिचय", "समापन", "प्रायोजक", "स्वागत"),
    "zh": Titles("开场", "结尾", "赞助", "欢迎", "：", "、"),
    "ja": Titles("オープニング", "エンディング", "スポンサー", "ごあいさつ", "：", "、"),
}
_SHOW = "(?:episode|podcast|show|programme|program|video|broadcast|bulletin|newscast|segment|edition)"
_DOMAINS = "com|org|net|io|co|ai|fm|tv|dev|app|me|so|sh|us|edu|de|eu|fi|es|fr|pt|it|nl|ru|in|cn|jp"
# The end of a web address, as it is written or spoken.
ADDRESS = rf"(?:(?<=\w\w)\.(?:{_DOMAINS})| dot[ .](?:com|org|net|io|co|ai|fm|tv|dev|app)|\. ?com)(?![\w'-])"

# A name in capitals starts the list for that field of `Cues`, and a semicolon ends each pattern.
# SHOW and ADDRESS stand for the patterns above.
_LISTS = {
    "en": r"""
        GREETING hello; hi(?!-); hey (?:there|guys|every\w+|folks|all|y'all|friends); howdy;
            good (?:morning|afternoon|evening)(?! (?:for|of|at|in)\b); what(?:'s| is)? up;
            (?=welcome)(?<!than )(?<!you're )(?<!are )(?<!is )(?<!would )(?<!not )(?<!to )(?<!we )
            (?<!a )welcome(?= to| back| every| aboard| along|\.|$)
        IDENTITY you(?:'re| are) (?:listening to|watching|tuned); my name(?:'s| is); your (?:co-?)?hosts?;
            (?:this is|here is|here's|it's) (?:[\w'-]+ ){0,3}(?:news|radio|podcast|show)(?! that| of);
            from [\w ]{2,30} (?:this is|i'm); live from;
            i'm(?! (?:so|not|a|an|the|just|very|really|sure|sorry|here|all|in|on|\w+ing|\w+ly)\b)
            (?: \w+ \w+)(?=\.|$| from| with| and); it's \w+ o'clock;
            it(?:'s| is) (?:mon|tues|wednes|thurs|fri|satur|sun)day
        PREVIEW (?:this|today's|tonight's|this week's|another|new|special) (?:\w+ )?SHOW;
            (?:the|a|our|my) (?:[\w.]+ ){0,3}podcast; on (?:the|our) (?:show|pod|program|programme);
            episode (?:number )?\d+; (?:my|our|special|today's) guests?; my co-?host;
            (?:with me|joined) as (?:always|ever|usual); (?:we're|i'm|we are|i am) joined (?:today )?by;
            joining (?:me|us) (?:today|this week);
            (?:thanks|thank you)(?: \w+){0,2} for (?:having|inviting)(?: me| us);
            (?:happy|glad|great|good|excited|pleasure|nice) to (?:be here|have you);
            (?:we|i)(?:'ll| will|(?:'re|'m| are| am) (?:going to|gonna))(?: be| also)*(?: (?:talk|discuss|
            cover|explor|div|answer|show you|walk you|break down|chat)\w*);
            we(?:'re| are) (?:going to|gonna) be \w+ing;
            (?:today|this week) (?:we|i)(?:'re|'m|'ve|'ll| are| have| talk| will);
            how(?: are|'re)? you(?: doing| today|\?); introduce yourself; get ready;
            (?:we're|we are|is) sponsored; our sponsors?; brought to you; show notes; our listeners
        HANDOVER let's (?:\w+ )?(?:get (?:\w+ ){0,2}(?:in ?to|started|going|to it)|dive|jump|begin|
            dig in); let's do (?:it|this)(?=\.|$); without (?:any )?further ado; on with the show;
            enjoy (?:the|this) (?:show|episode|conversation|interview); roll (?:the|that) intro;
            (?:here's|now for) (?:my|our) (?:conversation|interview|discussion)
        HEADLINES (?:here are )?(?:(?:the|today's|tonight's|our) )?top stories;
            (?:here are )?(?:the|today's|tonight's|our) headlines; coming up(?! with)
        FAREWELL (?:thanks|thank you)(?: \w+){0,4} for (?:listening|watching|tuning in);
            that(?:'s| is|'ll be| was| does| wraps| about wraps| will do|'ll do) (?:it|all)
            (?: up)? for(?: today| tonight| now| us| me| this (?:week|time|one|evening|morning|
            SHOW)| our| the show);
            that(?:'s| is| was| ends| concludes) (?:the|our|today's|this) (?:news|SHOW);
            that's all (?:we have|we've got|the time|from (?:us|me)); that's a wrap; signing off;
            (?:see|catch|talk to|speak to) (?:you|y'all|ya)(?: all| guys)?(?: again| real| very)*
            (?: next| soon| tomorrow| in the next| then| later| on \w+day);
            (?:until|till) next (?:time|week); good-? ?bye(?! to); bye; good ?night(?!'s| for| of);
            have a (?:great|good|nice|wonderful|lovely) (?:day|week|weekend|night|evening|one);
            (?:this|our|today's) SHOW (?:was|is|has been) (?:\w+ and )?(?:produced|edited|made|mixed);
            our (?:theme|theme music|executive producer|producers?|editor|engineer) (?:is|are|was);
            (?:we|i)(?:'ll| will) be back (?:next|tomorrow|on|with (?:a new|another));
            our next (?:bulletin|news|SHOW); you(?:'ve| have) been (?:listening to|watching)
        CREDITS (?:views|opinions) expressed; (?:informational|educational|entertainment) purposes;
            (?:financial|investment|legal|medical) advice; all rights reserved; never miss; our website;
            (?:produced|recorded|edited|mixed|engineered|hosted|music|fact-?check\w*|mixing|editing) by;
            (?:executive|senior|associate) producers?; produced the show; a production of; theme music;
            special thanks; want to thank;
            (?:thanks|thank you)(?: \w+){0,4} for (?:coming|joining|having|being|inviting|your time|
            taking the time|sharing|the chat); subscribe;
            (?:leave|give) (?:us )?a (?:\S+ ){0,2}(?:review|rating|comment|like);
            rate (?:and review|us|the show); five-? ?stars?;
            (?:follow|find|reach|email|support|join) (?:us|me|the show); show notes; patreon; patrons;
            share (?:\w+ ){1,3}with (?:a|your) friends?; (?:great|new|more) episodes; newsletter;
            wherever you (?:get|listen); apple podcasts; spotify; in the (?:description|comments);
            hope you (?:\w+ )?(?:enjoyed|liked);
            if you (?:\w+ )?(?:enjoyed|liked?|enjoy) (?:this|the|what);
            (?:this|next|today's) (?:episode|video); take care; wraps? (?:it|things) up;
            (?:was|been) a pleasure; (?<=^ )(?:that was|this has been)(?=(?: \w+){1,3}\.)
        DISCLOSURE brought to you(?: today| this week| in part)* by; sponsored (?:news|message|segment);
            SHOW(?: today)? (?:is|was)(?: also| proudly)? (?:sponsored|underwritten)(?: today| in part)* by;
            (?:we're|we are) sponsored(?: today)? by;
            (?:word|message) from (?:our|today's|this week's) sponsors?;
            (?:today's|this week's|this episode's|our presenting) (?:\w+ )?sponsor;
            (?:acknowledge|thank) (?:one of )?our sponsors?; this message comes from;
            (?:support|funding) for (?:this|the|our|today's) (?:podcast|show|episode|broadcast|station)
            (?: and [\w ]{1,24})?(?: also)? (?:comes?|is provided) (?:from|by);
            for (?:sponsoring|supporting) (?:this|the|today's) SHOW
        MENTION (?:sponsored|supported|presented|made possible)(?: today| in part)* by;
            (?:our|next|first|second) sponsors?; for sponsoring; paid (?:ad|advert|advertisement);
            (?:support|funding)(?: for [\w ]{1,40})?(?: also)? (?:comes?|is provided) (?:from|by)
        OFFER (?:promo|offer|discount|coupon|use|using|with|enter)(?: the| our| my)? code;
            \d+ ?% (?:off|discount); percent off; \$\d+ off; (?:dollars|bucks) off; at checkout;
            free (?:trial|shipping|demo|quote|consultation|gift|month|sample);
            (?:months?|days|weeks) (?:for )?free; try (?:\w+ ){1,3}(?:for free|free|today); risk-? ?free;
            money-? ?back guarantee; limited time;
            (?:terms|conditions|restrictions|exclusions) (?:may )?apply; no credit card; member fdic;
            (?:special|exclusive) (?:offer|deal|discount); your first (?:order|purchase|month|box);
            (?:ask|tell|call|talk to) your doctor; side effects (?:may )?include;
            see (?:store|site) for details
        ACTION (?:go|head|head over|head on over|going|log on) to(?= (?:\S+ ){0,4}\S*ADDRESS);
            (?:visit|check out|at)(?= (?:w w w dot |www dot )?(?:\S+ ){0,3}\S*ADDRESS);
            (?:com|org|io|co|ai) (?:forward )?slash; (?:com|org|io|co|ai)/\w+; learn more at;
            (?:call|order|shop|apply) (?:now|today); call 1-? ?8\d\d;
            (?:sign up|get started|get yours|subscribe) (?:today|now); link (?:in the|below|down below);
            download the (?:\w+ ){0,4}app; book a demo; wherever you get your podcasts
        PLEA patreon; (?:our|top) patrons; (?:listeners|viewers|people) like you; merch;
            (?:by|from) (?:you|(?:our )?(?:listeners|viewers|members|subscribers|supporters))(?! at);
            (?:subscribe to|support|rate) (?:the|this|our|my) (?:show|podcast|channel|newsletter|work)
        REPORT (?:not|never|no longer|\w+n't)(?: been| being| actually| even)*
            (?: sponsored| brought to you| supported by| (?:a|our) sponsor| sponsoring);
            (?:former|ex)[ -]sponsor; (?:used to be|were once|was once) (?:sponsored|brought to you);
            (?:for|without|of) (?:saying|claiming|telling (?:\w+ )?(?:listeners|viewers));
            (?:he|she|host|presenter) (?:\w+ )?(?:said|told|claimed); the (?:words|phrase);
            (?:has|have|was|were)(?: just| now| been)* (?:fined|sued|arrested|indicted|raided|accused|
            convicted|charged with|pulled out|withdrawn); (?:gone|went|declared) (?:bankrupt|bust);
            filed for bankruptcy; under investigation; (?:police|regulators?) (?:are )?(?:warn|sa[yi])\w*
        OWN_NAME welcome (?:back )?to; listening to; this is; i'm; my name(?:'s| is); your host;
            episode of
        SPONSOR_BEFORE (?:brought to you|sponsored|supported|presented|underwritten|made possible)
            (?: today| this week| in part)* by(?: none other than)?(?: (?:our|the) (?:\w+ )?(?:friends|
            folks|people)(?: over)? at)?;
            (?:support|message|funding)(?: for [\w ]{1,40}?)?(?: also)?(?: (?:comes?|is provided) (?:from|
            by))(?: (?:\w+ )?sponsor)?;
            (?:our|today's|week's|episode's|presenting|next|first|second) sponsors?(?: today)?(?: is)?
        SPONSOR_AFTER for (?:sponsoring|supporting (?:this|the|today's) SHOW)
        PERSONAL i; me; my; yeah; oh; okay; you know
        GATE sponsor; brought to you; support for; support comes; support also; supported by;
            supported in; funding for; message comes; presented by; made possible; underwritten; paid ad;
            .com; . com; dot com; .io; .ai; % off; percent off; free trial; promo code; use code;
            offer code""",
    "de": r"""
        GREETING hallo; moin; servus; guten (?:morgen|tag|abend); willkommen(?= zu| bei| im| zurück|\.)
        IDENTITY mein name ist; (?:sie hören|ihr hört|du hörst);
            hier (?:ist|sind) (?:\w+ ){0,3}nachrichten; es ist \w+ uhr; am mikrofon
        PREVIEW (?:dieser|diese|neuen|neue|heutigen|weiteren) (?:\w+[ -]){0,3}(?:episode|folge|sendung|
            ausgabe); podcasts?; (?:unser|unsere|unserem|zu) g[aä]st\w*;
            (?:sprechen|reden|klären|besprechen) wir; wir (?:sprechen|reden|klären|besprechen);
            heute geht(?: es|'s); danke für die einladung
        HANDOVER los geht'?s; viel spaß;
            (?:legen|springen|starten|steigen) wir (?:\w+ ){0,2}(?:los|rein|ein)
        HEADLINES (?:die|unsere) (?:themen|schlagzeilen)
        FAREWELL tschüss; tschau; ciao; auf wieder(?:hören|sehen); gute nacht;
            bis (?:bald|zum nächsten mal|nächste woche|zur nächsten|dann|morgen);
            das war(?:'s|s| es) (?:\w+ ){0,2}(?:von uns|für heute|von mir); das waren die nachrichten;
            (?:fürs|für's|für das) (?:zuhören|zuschauen|einschalten); wir hören uns
        CREDITS abonnier\w+; bewertung; feedback; show ?notes; (?:redaktion|produktion|schnitt|musik):;
            produziert von; vielen dank; schreibt uns; (?:diese|nächsten?) (?:episode|folge); community;
            (?<=^ )das war(?=(?: \w+){1,2}\.)
        DISCLOSURE (?:folge|episode|podcast|sendung|video) wird (?:\w+ ){0,2}(?:präsentiert|gesponsert|
            unterstützt) von;
            (?:unser|unserem|unseren|unseres) (?:heutige\w* )?(?:episoden-?sponsor|werbepartner)\w*;
            heutige\w* sponsor; werbung ende; (?<=^ )werbung(?=\.)
        MENTION (?:präsentiert|gesponsert|unterstützt|unterstützung) von; unser\w* (?:sponsor|partner)
        OFFER (?:rabatt|gutschein)-?code; mit dem code; (?:\d* ?%|prozent) rabatt; kostenlos testen
        ACTION (?:auf|unter)(?= \S+ADDRESS); in den show ?notes; jetzt (?:bestellen|anmelden|testen)
        PLEA patreon; steady; spende\w*
        REPORT nicht (?:mehr )?(?:gesponsert|präsentiert|unterstützt); ehemalige\w* (?:sponsor|werbepartner);
            insolven\w+; ermittelt; verklagt; angeklagt; festgenommen
        OWN_NAME willkommen (?:zu|zum|bei|beim|im); ich bin; mein name ist;
            (?:episode|folge) (?:vom|des|von)
        SPONSOR_BEFORE (?:präsentiert|gesponsert|unterstützt) von; (?:episoden-?)?sponsor(?: ist)?;
            werbepartner(?: ist)?
        PERSONAL ich; du; mir; mich; dir; dich; euch; ja
        GATE spons; werbung; werbep; präsentiert; unterstütz; rabatt; code""",
    "fi": r"""
        GREETING hei; moi; hyvää (?:huomenta|päivää|iltaa); tervetuloa
        IDENTITY minä olen; nimeni on; kuuntelet
        PREVIEW tässä jaksossa; podcast\w*; vieraana\w*; tänään (?:puhumme|puhutaan|keskustelemme)
        HANDOVER aloitetaan; mennään asiaan
        HEADLINES pääuutiset
        FAREWELL kiitos (?:kun|että) (?:kuuntelit|katsoit)\w*; kuulemiin; näkemiin; hei hei; moikka;
            hyvää yötä; ensi kertaan; tässä (?:olivat|oli) (?:\w+ )?(?:uutiset|kaikki)
        CREDITS tilaa; seuraa meitä; tuottaja\w*; palaute\w*; ensi jaksossa
        DISCLOSURE (?:jakson|ohjelman|podcastin) (?:tarjoaa|sponsoroi); kaupallinen yhteistyö
        MENTION yhteistyössä; sponsori\w*
        OFFER alennuskoodi\w*; koodilla; (?:\d* ?%|prosentin) alennu\w+
        ACTION osoitteess?[at]+(?= \S+ADDRESS); tilaa nyt
        PLEA patreon
        OWN_NAME minä olen; nimeni on; kuuntelet
        SPONSOR_BEFORE (?:jakson|ohjelman|podcastin) (?:tarjoaa|sponsoroi)
        PERSONAL minä; mä; sinä; sä; me; mun; sun
        GATE tarjoaa; sponsor; yhteistyö; koodi""",
    "es": r"""
        GREETING hola; buen[oa]s (?:días|tardes|noches); bienvenid[oa]s?(?= a| al| de nuevo|\.)
        IDENTITY me llamo; mi nombre es; (?:estás|están|estáis) escuchando; les saluda
        PREVIEW (?:este|nuevo|otro) (?:episodio|programa|vídeo|video|capítulo); p[oó]dcast;
            nuestr[oa] invitad[oa]; hoy (?:vamos a hablar|hablamos|hablaremos|tenemos);
            gracias por (?:invitarme|la invitación)
        HANDOVER (?:empezamos|comenzamos|empecemos|comencemos|arrancamos)(?=\.|$)
        HEADLINES los titulares
        FAREWELL gracias por (?:escuchar|acompañar|ver)\w*;
            hasta (?:la próxima|mañana|pronto|luego)(?=\.|$| y); adiós(?! a);
            (?:eso|esto) (?:es|ha sido|fue) todo; nos (?:vemos|escuchamos|oímos)
        CREDITS suscr[ií]b\w+; síguenos; reseña; producido por; (?:este|próximo) episodio; un abrazo
        DISCLOSURE (?:episodio|p[oó]dcast|programa|v[ií]deo) (?:está|es|llega) patrocinado por;
            patrocinador de (?:hoy|este episodio); por patrocinar este
        MENTION patrocinado por; nuestro patrocinador
        OFFER (?:con|usa|usando) el código; código (?:de descuento|promocional);
            (?:\d* ?%|por ciento) de descuento; prueba gratis; envío gratis
        ACTION (?:entra en|visita|ve a)(?= \S+ADDRESS); punto com; enlace en la descripción
        PLEA patreon; oyentes como tú
        REPORT no (?:está|es|fue) patrocinado; antiguo patrocinador; (?:ha quebrado|en quiebra);
            (?:fue|ha sido) (?:multad|detenid|demandad|acusad)[oa]
        OWN_NAME bienvenid[oa]s? al?; soy; me llamo; esto es
        SPONSOR_BEFORE patrocinado por; patrocinador(?: de hoy| de este episodio)?(?: es)?
        SPONSOR_AFTER por patrocinar
        PERSONAL yo; tú; me; te; nos; mi; nosotros
        GATE patrocin; descuento; código""",
    "fr": r"""
        GREETING bonjour; bonsoir; salut(?= à| tout|\.); bienvenue(?= dans| sur| à| au|\.)
        IDENTITY je m'appelle; vous écoutez; il est \w+ heures
        PREVIEW (?:cet|nouvel) épisode; cette (?:émission|vidéo); podcast; (?:mon|notre) invitée?;
            je reçois; (?:on va|nous allons) parler; merci (?:de m'avoir invitée?|pour l'invitation)
        HANDOVER c'est parti; bonne écoute
        HEADLINES les titres; au sommaire
        FAREWELL merci (?:de nous avoir|d'avoir) (?:écouté|suivi|regardé)\w*;
            merci de votre (?:écoute|attention); au revoir;
            à (?:bientôt|très vite|demain|la semaine prochaine|la prochaine)(?=\.|$| pour| et);
            c'est (?:tout pour aujourd'hui|la fin de (?:ce|cet|cette) (?:journal|épisode|émission))
        CREDITS abonne[zr]\S*; (?:réalisé|produit|monté) par; à la réalisation; étoiles;
            (?:cet|prochain) épisode
        DISCLOSURE (?:épisode|podcast|émission|vidéo) (?:vous )?est (?:sponsorisée?|présentée?|
            offerte?) par; sponsor (?:du jour|de cet épisode|de cette vidéo)
        MENTION sponsorisée? par; notre (?:sponsor|partenaire); avec le soutien de
        OFFER code promo; avec le code; (?:\d* ?%|pour cent) de (?:réduction|remise); essai gratuit
        ACTION sur(?= \S+ADDRESS); point com; lien (?:est )?(?:en|dans la) description
        PLEA patreon; tipeee
        REPORT (?:pas|plus) sponsorisée?; ancien sponsor; faillite; mise? en examen
        OWN_NAME bienvenue (?:dans|sur); je suis; vous écoutez
        SPONSOR_BEFORE (?:sponsorisée?|présentée?|offerte?) par;
            (?:notre sponsor|sponsor du jour)(?: est)?
        PERSONAL je; j'ai; tu; vous; nous; moi; toi
        GATE sponsor; présenté; offert; promo; réduction; partenaire""",
    "pt": r"""
        GREETING olá; oi; bom dia; boa (?:tarde|noite); bem[- ]vind[oa]s?(?= a| ao| de volta|\.)
        IDENTITY meu nome é; (?:você está|está a) (?:ouvindo|ouvir)
        PREVIEW (?:neste|nesse|novo|mais um) (?:episódio|programa|vídeo); podcast; noss[oa] convidad[oa];
            (?:vamos|a gente vai) (?:falar|conversar); obrigad[oa] pelo convite
        HANDOVER vamos (?:lá|começar|nessa); bora
        HEADLINES os destaques; as manchetes
        FAREWELL obrigad[oa] (?:por (?:ouvir|assistir|nos acompanhar)|pela audiência); tchau;
            até (?:a próxima|à próxima|amanhã|logo|breve)(?=\.|$| e); por hoje é (?:só|tudo);
            ficamos por aqui
        CREDITS inscreva\S*; subscreva; siga-nos; (?:produzido|editado) por; próximo episódio; um abraço
        DISCLOSURE (?:episódio|podcast|programa|vídeo) é (?:patrocinado (?:por|pel[oa])|
            um oferecimento d[aeo]); patrocinador de hoje
        MENTION patrocinado (?:por|pel[oa]); nosso patrocinador
        OFFER cupom; (?:com|use) o código; (?:\d* ?%|por cento) de desconto; frete grátis; teste grátis
        ACTION (?:acesse|visite|em)(?= \S+ADDRESS); ponto com; link na descrição
        PLEA patreon; apoiadores
        REPORT não (?:é|foi) patrocinado; (?:ex-|antigo )patrocinador; faliu; falência
        OWN_NAME bem[- ]vind[oa]s? ao?; eu sou(?: [oa])?; meu nome é
        SPONSOR_BEFORE patrocinado (?:por|pel[oa]); oferecimento d[aeo]; patrocinador(?: de hoje)?(?: é)?
        PERSONAL eu; você; vocês; nós; me; meu; minha
        GATE patrocin; oferecimento; desconto; cupom""",
    "it": r"""
        GREETING ciao; buongiorno; buonasera; (?:benvenut|bentornat)[ioae](?= a| al| in| su|\.)
        IDENTITY mi chiamo; (?:state|stai) ascoltando
        PREVIEW (?:questa|nuova) puntata; (?:questo|nuovo) (?:episodio|video); podcast; nostr[oa] ospite;
            oggi (?:parliamo|parleremo); grazie (?:per l'|dell')invito
        HANDOVER (?:cominciamo|iniziamo|partiamo)(?=\.|$); buon ascolto
        HEADLINES i titoli
        FAREWELL grazie (?:per l'ascolto|(?:per|di) aver\w* (?:ascoltat|seguit)\w+); arrivederci;
            a presto; alla prossima(?=\.|$| puntata); (?:per oggi è tutto|è tutto per oggi); buonanotte;
            ci sentiamo
        CREDITS iscriv\w+; seguiteci; recensione; prodotto da; prossim[oa] (?:episodio|puntata); ciao
        DISCLOSURE (?:episodio|puntata|podcast|video) (?:vi )?è (?:sponsorizzat|offert)[oa] da;
            sponsor di (?:oggi|questa puntata|questo episodio)
        MENTION (?:sponsorizzat|offert)[oa] da; nostro sponsor
        OFFER codice (?:sconto|promo); con il codice; (?:\d* ?%|per cento) di sconto; prova gratuita
        ACTION su(?= \S+ADDRESS); punto com; link in descrizione
        PLEA patreon
        REPORT non è (?:più )?sponsorizzat[oa]; ex sponsor; bancarotta; sotto inchiesta
        OWN_NAME benvenut[ioae] (?:a|in|su); io sono; mi chiamo
        SPONSOR_BEFORE (?:sponsorizzat|offert)[oa] da; sponsor(?: di oggi)?(?: è)?
        PERSONAL io; tu; noi; voi; mi; ti; vi
        GATE sponsor; offert; sconto""",
    "nl": r"""
        GREETING hallo; hoi; goede(?:morgen|middag|navond); welkom(?= bij| in| terug|\.)
        IDENTITY mijn naam is; (?:je|u) luistert naar; dit is het (?:\w+ )?(?:nieuws|journaal)
        PREVIEW (?:deze|nieuwe) (?:aflevering|uitzending|video); podcast; (?:onze|mijn|te) gast;
            (?:gaan we het|we gaan het|hebben we het) (?:hebben )?over
        HANDOVER laten we beginnen; veel luisterplezier
        HEADLINES het belangrijkste nieuws
        FAREWELL (?:bedankt|dank) voor het (?:luisteren|kijken); doei; dit was het (?:nieuws|journaal);
            tot (?:de volgende keer|volgende week|ziens|morgen)(?=\.|$| en);
            dat was het voor (?:vandaag|deze week)
        CREDITS abonneer\w*; volg ons; recensie; (?:gemaakt|geproduceerd) door;
            (?:deze|volgende) aflevering
        DISCLOSURE (?:aflevering|podcast|video) (?:wordt|is) (?:mede )?(?:mogelijk gemaakt|
            gesponsord) door; sponsor van (?:vandaag|deze aflevering)
        MENTION (?:mogelijk gemaakt|gesponsord) door; onze sponsor
        OFFER kortingscode; met de code; (?:\d* ?%|procent) korting; gratis proberen
        ACTION (?:ga naar|kijk op)(?= \S+ADDRESS); punt nl; link in de show ?notes
        PLEA patreon; luisteraars zoals
        REPORT niet (?:meer )?gesponsord; voormalige sponsor; failliet
        OWN_NAME welkom bij; ik ben; luistert naar
        SPONSOR_BEFORE (?:mogelijk gemaakt|gesponsord) door; onze sponsor(?: is)?
        PERSONAL ik; je; jij; we; wij; mij; jullie
        GATE sponsor; mogelijk gemaakt; korting""",
    "ru": r"""
        GREETING привет; здравствуйте; добр(?:ый день|ый вечер|ое утро); добро пожаловать
        IDENTITY меня зовут; вы слушаете; с вами(?! не); в эфире(?= новости| программа| подкаст)
        PREVIEW (?:этом|новом|новый|сегодняшнем) (?:выпуск|эпизод|видео)\w*; подкаст\w*;
            (?:у нас|у меня) в гостях; наш гость; (?:поговорим|обсудим)
        HANDOVER поехали(?=\.|$); (?:начн[её]м|начинаем)(?=\.|$)
        HEADLINES главные (?:темы|новости)
        FAREWELL спасибо (?:за внимание|что (?:слушали|смотрели|были с нами));
            до (?:свидания|встречи(?=\.|$| в)); всем пока; пока-пока; на (?:этом|сегодня) вс[её];
            всего доброго; услышимся; с вами был[аи]?
        CREDITS подпи[сш]\w+тесь; ставьте; отзыв\w*; над выпуском работали; следующем выпуске
        DISCLOSURE (?:спонсор|партн[её]р) (?:этого |сегодняшнего |нашего )?(?:выпуска|эпизода|подкаста);
            на правах рекламы
        MENTION при поддержке; наш (?:спонсор|партн[её]р)
        OFFER промокод\w*; скидк[ауи]; бесплатн\w+ (?:доставка|период)
        ACTION (?:по ссылке|ссылка) в описании; на(?= \S+ADDRESS)
        PLEA патреон\w*; бусти
        OWN_NAME меня зовут; с вами; вы слушаете; это подкаст
        SPONSOR_BEFORE (?:спонсор|партн[её]р) (?:этого |сегодняшнего |нашего )?(?:выпуска|эпизода|
            подкаста)(?: [—–-])?(?: компания| сервис)?; наш спонсор
        PERSONAL я; ты; мы; вы; меня; мне; нас; вас
        GATE спонсор; партн; реклам; промокод; поддержке""",
    "ar": r"""
        GREETING مرحبا; و?أهلا; السلام عليكم; (?:صباح|مساء) الخير
        IDENTITY معكم; تستمعون إلى
        PREVIEW (?:هذه الحلقة|حلقة جديدة|حلقة اليوم); (?:ال)?بودكاست; ضيف(?:نا|تنا|ي); سنتحدث
        HANDOVER لنبدأ
        HEADLINES (?:أبرز|إليكم) العناوين
        FAREWELL شكراً? (?:لكم )?(?:على |ل)(?:حسن )?(?:ال)?(?:استماع|متابع|مشاهد)\w*; و?إلى اللقاء;
            مع السلامة; في أمان الله; نهاية (?:النشرة|الحلقة|حلقتنا); نلقاكم
        CREDITS اشتركوا; الاشتراك; تابعونا; من (?:إنتاج|إعداد); الحلقة القادمة
        DISCLOSURE (?:الحلقة|البودكاست|البرنامج) (?:تأتيكم |يأتيكم )?برعاية; راعي (?:هذه )?الحلقة
        MENTION برعاية
        OFFER (?:كود|رمز) (?:ال)?خصم; توصيل مجاني
        ACTION الرابط في (?:ال)?وصف; حملوا التطبيق
        SPONSOR_BEFORE برعاية
        PERSONAL أنا; أنت; نحن; أنتم
        GATE برعاية; راعي; خصم""",
    "hi": r"""
        GREETING नमस्ते; नमस्कार; (?:आपका|आप सभी का) स्वागत; स्वागत है
        IDENTITY मेरा नाम; आप (?:सुन|देख) रहे हैं
        PREVIEW (?:इस|आज के|नए) (?:एपिसोड|वीडियो|कार्यक्रम); पॉडकास्ट; हमारे मेहमान; बात करेंगे
        HANDOVER शुरू करते हैं
        HEADLINES मुख्य समाचार; सुर्खियां
        FAREWELL (?:सुनने|देखने) के लिए (?:\S+ )?(?:धन्यवाद|शुक्रिया); फिर मिलेंगे; अलविदा; शुभ रात्रि;
            (?:आज|अभी) के लिए (?:बस )?इतना ही; समाचार समाप्त
        CREDITS सब्सक्राइब; लाइक; शेयर करें; अगले एपिसोड; नमस्कार
        DISCLOSURE (?:एपिसोड|वीडियो|पॉडकास्ट|कार्यक्रम|आज) के (?:प्रायोजक|स्पॉन्सर)
        MENTION द्वारा प्रायोजित; हमारे (?:प्रायोजक|स्पॉन्सर)
        OFFER (?:प्रोमो|कूपन) कोड; (?:\d* ?%|प्रतिशत) (?:की )?छूट
        ACTION डिस्क्रिप्शन में; डाउनलोड करें
        SPONSOR_BEFORE (?:प्रायोजक|स्पॉन्सर) (?:हैं|है)
        PERSONAL मैं; हम; आप; तुम; मुझे
        GATE प्रायोज; स्पॉन्सर; कोड""",
    "zh": r"""
        GREETING 大家好; [你您]们?好; 晚上好; 早上好; [欢歡]迎(?:大家|各位)?(?:收[听聽看]|[来來]到|回到);
            哈喽
        IDENTITY 我是主[播持]
        PREVIEW (?:本期|[这這]一?期|今天的)(?:[节節]目|播客); 播客; 嘉[宾賓]; [请請](?:到|[来來])了?;
            打[个個]招呼; 自我介[绍紹]; 今天.{0,8}聊
        HANDOVER (?:我[们們]|[节節]目)(?:正式|[现現]在|[马馬]上)?[开開]始吧; [进進]入正[题題]
        HEADLINES 主要[内內]容有?
        FAREWELL (?:感[谢謝]|[谢謝]{2})(?:大家|各位|[你您])?的?收[听聽看]; 再[见見]; 拜拜;
            下[期次周].{0,4}[见見]; ([节節]目|今天|本期).{0,8}(?:就到[这這]|播送完了)
        CREDITS [订訂][阅閱]; [点點][赞讚]; [转轉][发發]; [评評][论論]区; 留言; 剪[辑輯]; [谢謝]{2}大家;
            小宇宙
        DISCLOSURE (?:本期|[这這]期|本)(?:[节節]目|播客|[视視][频頻])是?由.{1,24}?(?:[赞贊]助|冠名|
            支持播出); (?:本期|[节節]目|今天)的?[赞贊]助商
        MENTION [赞贊]助播出; 我[们們]的[赞贊]助商
        OFFER (?:[优優]惠|折扣|兑换)[码碼券]; [专專][属屬](?:[优優]惠|福利|折扣); 免[费費][试試]用;
            包[邮郵]
        ACTION [点點][击擊].{0,8}[链鏈]接; 下单; 旗[舰艦]店
        REPORT (?:不是|[并並]非|不再)由; [没沒]有[赞贊]助; 破[产產];
            被(?:[罚罰]|起[诉訴]|[调調]查); 接受[调調]查
        SPONSOR_BEFORE (?:[节節]目|播客|[视視][频頻])是?由; [赞贊]助商是
        PERSONAL 我; 你; 您
        GATE 赞助; 贊助; 冠名; 支持播出; 优惠; 優惠""",
    "ja": r"""
        GREETING こんにちは; こんばんは; おはようございます; ようこそ
        IDENTITY と申します; パーソナリティの; ニュースの時間です
        PREVIEW この(?:番組|ポッドキャスト|動画); 今回の(?:テーマ|エピソード); ゲスト;
            よろしくお願いします; お送りします
        HANDOVER 始めましょう; 始めていきましょう; それではどうぞ
        HEADLINES 主なニュース
        FAREWELL (?:お聞き|お聴き|ご視聴|ご清聴).{0,8}ありがとう; さようなら; また(?:次回|来週);
            おやすみなさい; (?:今日|今回|本日)は(?:ここまで|この辺で); お相手は; ニュースをお伝えしました
        CREDITS チャンネル登録; フォロー; 高評価; お便り; 概要欄; ありがとうございました; お楽しみに
        DISCLOSURE この(?:番組|ポッドキャスト|動画|エピソード)は.{1,30}?の提供で;
            (?:今回|本日)のスポンサー
        MENTION の提供で
        OFFER クーポン; 割引コード; 無料体験; 送料無料
        ACTION 概要欄のリンク; で検索
        SPONSOR_BEFORE この(?:番組|ポッドキャスト|動画|エピソード)は; スポンサーは
        PERSONAL 私; 僕; 皆さん; ですね
        GATE 提供; スポンサー; クーポン""",
}
_UNSPACED = ("zh", "ja")
# The other patterns start with the space before a word, which makes a search more than twice as fast.
_AT_ANY_WORD = ("action", "own_name", "sponsor_before", "sponsor_after")


def plain(text: str) -> str:
    """Return a text as the cues are spelt."""
    return text.lower().replace(",", "").replace("’", "'").replace("!", ".")


@cache
def cues_of(language: str) -> Cues:
    """Return the cues of a language, by its ISO 639-1 code. One that has none gets those of English."""
    if language not in _LISTS:
        return cues_of("en")
    # A pattern that runs over a line break goes on without a space.
    lists = re.sub(r"\n *", "", _LISTS[language].replace("ADDRESS", ADDRESS).replace("SHOW", _SHOW))
    _, *parts = re.split(r"([A-Z][A-Z_]+) ", lists)
    listed = {
        name.lower(): [phrase.strip() for phrase in phrases.split(";")]
        for name, phrases in zip(parts[::2], parts[1::2], strict=True)
    }
    patterns = (_pattern(listed.get(name, []), name, language) for name in Cues._fields[1:-1])
    return Cues(_TITLES.get(language, Titles()), *patterns, tuple(listed["gate"]))  # type: ignore[call-arg, arg-type]


def _pattern(phrases: list[str], name: str, language: str) -> LazyPattern:
    choice = "|".join(phrases) or "(?!)"
    if language in _UNSPACED:
        return LazyPattern(choice)
    start = r"(?<!\w)" if name in _AT_ANY_WORD else ' ["“(-]?'
    return LazyPattern(rf"{start}(?:{choice})(?!\w)")
